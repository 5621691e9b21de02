#include "app/daemon/run/head_start.h"

#include "app/daemon/environment.h"
#include "app/daemon/planning/plan.h"

namespace nodgate::server {

HeadStart::HeadStart(const Plan& plan) {
    const auto start = [](std::unique_ptr<loop::Worker>& worker, const char* program,
                          const runtime::Environment& environment, const std::vector<int>& extra) {
        const loop::Link::Handlers waiting{.message = [](rpc::Message&) {},
                                           .closed = [&worker] { worker.reset(); }};
        worker = std::make_unique<loop::Worker>(program, environment, waiting, extra);
        worker->reapLater();
    };
    try {
        if (!plan.runtime->elsewhere()) {
            auto [ours, theirs] = socketPair();
            m_hatch = std::move(ours);
            start(m_gate, "nodgate-gate", tlsEnvironment(plan.userEnvironment), {theirs.get()});
        }
        start(m_screen, "nodgate-screen", {}, {});
    } catch (const Error& error) {
        loop::log(describe(error));
    }
}

std::unique_ptr<loop::Worker> HeadStart::take(std::unique_ptr<loop::Worker>& worker) {
    if (worker) {
        worker->read(); // It may have ended just now.
    }
    return std::move(worker);
}

} // namespace nodgate::server
