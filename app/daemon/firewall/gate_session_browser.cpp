// A browser starts once the gate serves, and the agent once the browser does.

#include "app/daemon/firewall/gate_session.h"

namespace nodgate::server {

Guard::Handlers GateSession::browserHandlers() {
    Guard::Handlers handlers = handlersFor(m_browserGuard, [this] { m_browser->workerEnded(); });
    handlers.browser = [this](rpc::Message& message) { m_browser->handle(message); };
    return handlers;
}

void GateSession::addBrowser() {
    if (!m_plan.runtime->hasBrowser()) {
        return;
    }
    m_browser.emplace(
        m_services, m_journal, m_plan, m_browserGuard,
        BrowserSession::Handlers{.ready = [this] { m_handlers.ready(m_authority["ca_cert"].str()); },
                                 .failed = m_handlers.failed,
                                 .takenOver =
                                     [this](bool on) {
                                         m_gate.arbiter().setDiscreet(on);
                                         m_browserGuard.arbiter().setDiscreet(on);
                                     }});
}

void GateSession::gateReady() {
    const std::string& certificate = m_authority["ca_cert"].str();
    if (!m_browser) {
        m_handlers.ready(certificate);
        return;
    }
    try {
        if (!m_browser->closed()) {
            m_browser->start(configuration(), m_listener.get(), certificate);
        }
    } catch (const std::exception& error) {
        m_handlers.failed(asError(error));
    }
}

} // namespace nodgate::server
