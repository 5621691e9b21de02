#include "app/daemon/firewall/guard.h"

namespace nodgate::server {

Guard::Guard(Services& services, Journal& journal, Arbiter::Terms terms, Handlers handlers)
    : m_handlers(std::move(handlers)),
      m_arbiter(services, journal, std::move(terms),
                {.answer = [this](Json verdict) { send("verdict", std::move(verdict)); },
                 .setReading =
                     [this](bool reading) {
                         if (alive()) {
                             m_worker->setReading(reading);
                         }
                     },
                 .found = m_handlers.found,
                 .idle = m_handlers.idle}) {}

void Guard::start(std::string_view program, const runtime::Environment& environment,
                  const std::vector<int>& descriptors) {
    adopt(std::make_unique<loop::Worker>(program, environment, loop::Link::Handlers(), descriptors));
}

void Guard::adopt(std::unique_ptr<loop::Worker> worker) {
    const auto handle = [this](rpc::Message& message) {
        const std::string& type = message.head["type"].str();
        if (m_handlers.browser && type.starts_with("browser.")) {
            m_handlers.browser(message);
            return;
        }
        const bool ours = type == "ready" || type == "failed" || type == "applied" || type == "pins" ||
                          type == "broker" || type == "post" || type == "synced" || type == "farewell";
        ours ? m_handlers.message(message.head) : m_arbiter.handle(message);
    };
    const auto closed = [this] {
        end("its worker ended");
        m_handlers.ended();
    };
    m_worker = std::move(worker);
    m_worker->setHandlers({handle, closed});
}

void Guard::end(const std::string& why) {
    m_worker.reset();
    m_arbiter.abandonAll(why);
}

void Guard::send(std::string_view type, Json members) {
    if (alive()) {
        m_worker->send(type, std::move(members));
    }
}

} // namespace nodgate::server
