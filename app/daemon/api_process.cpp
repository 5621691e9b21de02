#include "app/daemon/api_process.h"

#include "app/daemon/environment.h"
#include "core/apitoken/token.h"

namespace nodgate::server {
namespace {

runtime::Listener listenForApi(const Json& port) {
    const std::int64_t number = port.isNull() ? 0 : port.integer(-1);
    if (number < 0 || number > 65535) {
        throw badInput("a port is a number from 1 to 65535", "Leave it out to have a free one picked.");
    }
    try {
        return std::move(runtime::listenOn({{static_cast<std::uint16_t>(number), 0}}).front());
    } catch (const Error&) {
        throw refused("cannot listen on 127.0.0.1:" + port.dump() + ": it is taken, or needs privileges",
                      "Name another port, or leave it out to have a free one picked.");
    }
}

} // namespace

void ApiProcess::start(const Json& params, Fd tie, const Outcome& started) {
    m_supervisor.requireOpen();
    if (m_serving) {
        throw refused("the API is already at " + status()["url"].str(), "`nodgate api stop` ends it.");
    }
    api::Token(m_supervisor.services().paths).readOrMake();
    runtime::Listener listener = listenForApi(params["port"]);
    m_serving = std::make_unique<Serving>();
    m_serving->listener = std::move(listener);
    m_serving->started = started;
    if (m_serving->tie = std::move(tie); m_serving->tie) {
        m_serving->untied.emplace(m_serving->tie.get(), loop::Watch::Until::Readable, [this] {
            m_serving->untied->setEnabled(false);
            loop::post(m_serving->lifetime.bind([this] { stop(); }));
        });
    }
    tellGates(m_serving->listener.port.host, m_serving->lifetime.bind([this, params] {
        try {
            launch(params);
        } catch (const std::exception& error) {
            end(asError(error));
        }
    }));
}

/// A gate that starts later finds the port in its configuration.
void ApiProcess::tellGates(std::uint16_t port, const loop::Callback& done) {
    m_supervisor.services().apiPort = port;
    const std::shared_ptr<void> all(nullptr, [done](void*) { loop::post(done); });
    for (const auto& run : m_supervisor.runs()) {
        if (GateSession* gate = run->gate()) {
            gate->tellApiPort([all](const Failure&) {});
        }
    }
}

void ApiProcess::launch(const Json& params) {
    const auto ready = [this](const rpc::Message& message) {
        m_serving->pid = message.head["pid"].integer();
        std::exchange(m_serving->started, {})(std::nullopt);
    };
    const auto closed = [this] {
        loop::log("nodgate-api ended unexpectedly");
        end(refused("nodgate-api ended as it started", "Read the daemon's log."));
    };
    m_serving->worker.emplace("nodgate-api", environmentFromJson(params["env"]),
                              loop::Link::Handlers{.message = ready, .closed = closed},
                              std::vector{m_serving->listener.socket.get()});
    const Paths& paths = m_supervisor.services().paths;
    m_serving->worker->send("serve", Json::object({{"data", paths.data.string()},
                                                   {"config", paths.config.string()},
                                                   {"cwd", params["cwd"]}}));
}

void ApiProcess::stop() {
    end(refused("the API was stopped as it started"));
}

void ApiProcess::end(const Error& cause) {
    if (m_serving) {
        const Outcome started = std::move(m_serving->started);
        m_serving.reset();
        tellGates(0, [] {});
        if (started) {
            started(cause);
        }
    }
}

Json ApiProcess::status() const {
    const Json port = m_serving ? Json(m_serving->listener.port.host) : Json();
    return Json::object({{"enabled", m_serving != nullptr},
                         {"url", m_serving ? Json("http://127.0.0.1:" + port.dump()) : Json()},
                         {"port", port},
                         {"pid", m_serving ? Json(m_serving->pid) : Json()},
                         {"token_file", api::Token(m_supervisor.services().paths).file().string()}});
}

} // namespace nodgate::server
