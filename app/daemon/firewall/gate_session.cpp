// The firewall's workers, from start to close.

#include "app/daemon/firewall/gate_session.h"

#include "app/daemon/environment.h"
#include "app/daemon/firewall/pin_store.h"
#include "app/daemon/post/post.h"
#include "app/daemon/run/head_start.h"

namespace nodgate::server {
namespace {

constexpr int mostGateRestarts = 5;
constexpr int lateResultMs = 200;
constexpr int lateMessagesMs = 2000;

} // namespace

GateSession::GateSession(Services& services, Journal& journal, const Plan& plan, Fd listener, Fd helperDoor,
                         std::string token, Handlers handlers)
    : m_services(services), m_journal(journal), m_plan(plan), m_permissions(plan), m_threat(plan.threatScore),
      m_listener(std::move(listener)), m_helperDoor(std::move(helperDoor)), m_token(std::move(token)),
      m_handlers(std::move(handlers)), m_closeTimer([this] { finishClosing(); }),
      m_gate(services, journal, {plan.name, plan.unattended, m_permissions.policy, m_lastNumber},
             handlersFor(m_gate, [this] { gateEnded(); })),
      m_stdio(services, journal, {plan.name, plan.unattended, m_permissions.policy, m_lastNumber},
              handlersFor(m_stdio, [this] { stdioEnded(); })),
      m_browserGuard(services, journal, {plan.name, plan.unattended, m_permissions.policy, m_lastNumber},
                     browserHandlers()) {
    addBrowser();
    enrol();
    startGate();
    if (plan.stdio) {
        // The worker alone holds these, so that both sides see the end of input when it goes.
        const Fd client = std::move(plan.stdio->client);
        const Fd server = std::move(plan.stdio->guardEnd);
        m_stdio.start("nodgate-mcp", {}, {client.get(), server.get()});
        m_stdio.send("configure",
                     configuration().set("server", plan.name).set("pin_key", plan.stdio->pinKey));
    }
}

GateSession::~GateSession() {
    m_services.approvals.forget(m_journal.run());
    m_services.post->forget(m_journal.run());
}

Guard::Handlers GateSession::handlersFor(Guard& guard, loop::Callback ended) {
    return {.message = [this, &guard](const Json& message) { handle(guard, message); },
            .found = [this](const Json& findings, const std::string& host) { weigh(findings, host); },
            .idle = [this] { closeIfIdle(); },
            .ended =
                [this, &guard, ended = std::move(ended)] {
                    acknowledgeAll(guard); // Whatever takes its place starts with the new policy.
                    ended();
                }};
}

Json GateSession::configuration() const {
    Json canaries = Json::array();
    for (const auto& [name, value] : m_plan.canaries) {
        canaries.push(Json::object({{"name", name}, {"value", value}}));
    }
    return policyMessage().set("canaries", canaries).set("pins", loadPins(m_services.paths));
}

void GateSession::startGate() {
    Json settings = configuration().set("token", m_token).set("broker", m_secrets.settings());
    if (m_plan.trace) {
        settings.set("trace", m_plan.trace->toJson());
    }
    settings.set("api_port", m_services.apiPort);
    if (m_plan.hooks != nullptr) {
        settings.set("hooks", Json(m_plan.profile->hooks.format)
                                  .set("agent", m_plan.profile->name)
                                  .set("own_tools", m_plan.tools != nullptr));
    }
    for (const auto& [key, value] : m_authority.members()) {
        settings.set(key, value);
    }
    if (auto loaded = m_plan.headStart && m_helperDoor ? m_plan.headStart->takeGate() : nullptr) {
        loaded->send("configure", settings.set("door_follows", true).set("listener_follows", true));
        loaded->flush();
        m_gate.adopt(std::move(loaded));
        m_hatch.emplace(m_plan.headStart->takeHatch());
        passToGate("door", m_helperDoor);
        if (m_listener) {
            serveOn(std::move(m_listener));
        }
        return;
    }
    Fd hatch;
    if (!m_listener) {
        auto ends = socketPair();
        m_hatch.emplace(std::move(ends.first));
        hatch = std::move(ends.second);
        settings.set("listener_follows", true);
    }
    m_gate.start("nodgate-gate", tlsEnvironment(m_plan.userEnvironment),
                 {hatch ? hatch.get() : m_listener.get(), m_helperDoor.get()});
    m_gate.send("configure", settings);
}

void GateSession::serveOn(Fd listener) {
    m_listener = std::move(listener);
    passToGate("listener", m_listener);
    m_hatch.reset();
}

void GateSession::passToGate(const char* type, const Fd& socket) {
    try {
        m_hatch.value().send(Json::object({{"type", type}}), {}, socket.get());
    } catch (const Error&) { // The gate has ended, and its link tells why.
    }
}

void GateSession::gateEnded() {
    m_containers.endAll("the gate ended");
    if (m_closed) {
        gateSynced();
        return;
    }
    try {
        if (m_authority.isNull() || ++m_restarts > mostGateRestarts) {
            throw cannotStart("the run's gate does not stay up",
                              "Read " + m_services.paths.log().string() + ".");
        }
        m_journal.add(
            {.kind = "worker", .summary = "The gate ended unexpectedly and was restarted", .by = "nodgate"});
        startGate();
    } catch (const Error& error) {
        m_handlers.failed(error);
    }
}

void GateSession::stdioEnded() {
    if (!m_stdioFarewell) {
        m_handlers.failed(refused("the server's guard ended"));
    }
    closeIfIdle();
}

void GateSession::handle(Guard& guard, const Json& message) {
    const std::string& type = message["type"].str();
    if (message.has("error")) {
        // A worker that cannot take the policy in force must not go on under another.
        guard.end("its worker failed");
        acknowledgeAll(guard);
        m_handlers.failed(rpc::errorFromJson(message["error"]));
    } else if (type == "applied") {
        acknowledge(guard);
    } else if (type == "synced") {
        gateSynced();
    } else if (type == "farewell" && &guard == &m_stdio) {
        m_stdioFarewell = true;
    } else if (type == "broker") {
        m_secrets.handle(message);
    } else if (type == "post" && &guard == &m_gate) {
        // A gate that has been restarted numbers its questions anew.
        const auto tell = m_lifetime.bind([this, restarts = m_restarts](Json answer) {
            if (restarts == m_restarts) {
                m_gate.send("post", std::move(answer));
            }
        });
        message["job"].str() == "engine"
            ? m_containers.handle(message, tell)
            : m_services.post->handle({m_journal, m_plan, m_permissions.policy, tell}, message);
    } else if (type == "pins") {
        try {
            savePins(m_services.paths, message["server"].str(), message["pins"]);
        } catch (const Error& error) {
            m_journal.add({.kind = "worker", .summary = describe(error), .by = "nodgate"});
        }
    } else if (type == "ready" && &guard == &m_gate && m_authority.isNull()) {
        m_authority = Json::object({{"ca_cert", message["ca_cert"]}, {"ca_key", message["ca_key"]}});
        gateReady();
    }
}

void GateSession::setPaused(bool paused) {
    m_paused = paused;
    if (m_browser) {
        m_browser->setPaused(paused);
    }
    updateHold();
}

void GateSession::updateHold() {
    for (Guard* guard : {&m_gate, &m_stdio, &m_browserGuard}) {
        guard->arbiter().setHeld(m_paused || m_changes > 0);
    }
}

void GateSession::close(loop::Callback closed) {
    m_hatch.reset();
    if (m_browser && !m_browser->closed()) {
        m_browser->close([this, closed] { close(closed); });
        return;
    }
    m_closed = std::move(closed);
    m_replyWaited = true;
    m_closeTimer.start(lateMessagesMs);
    // The agent may have had its answer before the gate has told of it.
    m_gate.alive() ? m_gate.send("sync", Json::object()) : gateSynced();
}

void GateSession::gateSynced() {
    if (!m_closed || std::exchange(m_synced, true)) {
        return;
    }
    // A wrapped server's last answers may still be on their way through its guard.
    m_closeTimer.start(m_stdio.alive() ? lateMessagesMs : lateResultMs);
    closeIfIdle();
}

void GateSession::finishClosing() {
    // A server that has ended may have left a reply that waits for a person, or has only just been answered.
    const bool waits = m_services.approvals.waits(m_journal.run());
    const bool waited = std::exchange(m_replyWaited, waits);
    if (m_stdio.alive() && !m_paused && (waits || waited)) {
        m_closeTimer.start(lateMessagesMs);
        return;
    }
    const loop::Callback closed = std::exchange(m_closed, {});
    m_containers.endAll("the run ended");
    for (Guard* guard : {&m_gate, &m_stdio, &m_browserGuard}) {
        guard->end("the run ended");
        acknowledgeAll(*guard);
    }
    closed();
}

void GateSession::closeIfIdle() {
    if (m_closed && m_synced && m_gate.arbiter().idle() && !m_stdio.alive()) {
        m_closeTimer.start(0);
    }
}

} // namespace nodgate::server
