#include "app/daemon/remote/far_link.h"

#include "core/base/clock.h"
#include "runtimes/far/far.h"

#include <algorithm>

namespace nodgate::server {
namespace {

/// For a provider to say why its connection has ended.
constexpr int lastWordsMs = 1500;
constexpr int leavingMs = 5000;

/// Each try is a login, and a server may ban those who fail often.
std::int64_t pauseBeforeTry(int attempts) {
    return std::min<std::int64_t>(std::int64_t{100} << std::min(attempts, 16), 30'000);
}

} // namespace

FarLink::FarLink(const Lease& lease, const runtime::Environment& environment,
                 const std::vector<Mirrored>& folders, Handlers handlers)
    : m_lease(lease), m_environment(environment), m_handlers(std::move(handlers)),
      m_retry([this] { connect(); }), m_patience([this] {
          if (m_over) {
              left();
              return;
          }
          m_exec.reset();
          settleLoss();
      }) {
    auto [ours, theirs] = socketPair();
    m_hatch.emplace(std::move(ours));
    m_bridge.emplace(
        "nodgate-bridge", runtime::Environment(),
        loop::Link::Handlers{
            .message = [this](const rpc::Message& message) { hear(message); },
            .closed =
                [this] { giveUp(cannotStart("the run's bridge has ended", "Read the daemon's log.")); }},
        std::vector{theirs.get()});
    Json roots = Json::array();
    for (const Mirrored& each : folders) {
        roots.push(each.far.string());
    }
    send("keep", Json::object({{"roots", roots}, {"seconds", lease.ttlSeconds()}}));
    m_retry.start(0);
}

void FarLink::send(std::string_view type, Json members) {
    m_bridge->send(type, std::move(members));
    m_bridge->flush(); // A new size must be there before what is typed next.
}

void FarLink::hand(const char* kind, int descriptor, Json members) {
    m_hatch->send(Json::object(), {}, descriptor);
    send("take", std::move(members.set("kind", kind)));
}

Fd FarLink::openFiles() {
    if (!m_up) {
        throw refused("the link to " + m_lease.target.text() + " is lost", "Wait until it is back.");
    }
    auto [ours, theirs] = socketPair();
    hand("files", theirs.get());
    return std::move(ours);
}

void FarLink::connect() {
    try {
        auto [ours, theirs] = socketPair();
        writeAll(ours.get(), m_lease.token);
        m_exec.emplace(
            m_lease, m_environment,
            ProviderCall::Request{
                {"exec", "--", m_lease.farProgram(), m_wasUp ? "attach" : "start", m_lease.folder},
                theirs.get(),
                theirs.get()},
            [this](const Failure& failure, int status, const std::string&) { execEnded(failure, status); });
        hand("link", ours.get());
        m_bridged = true;
        m_lastFailure.reset();
    } catch (const Error& error) {
        m_lastFailure = error;
        m_exec.reset();
        settleLoss();
    }
}

void FarLink::hurry() {
    if (!m_over && !m_exec && !m_bridged) {
        m_retry.start(0);
    }
}

void FarLink::hear(const rpc::Message& message) {
    const std::string& type = message.head["type"].str();
    if (m_over) {
        return;
    }
    if (type == "up") {
        m_up = m_wasUp = m_bridged = true;
        m_patience.stop(); // It was for an earlier connection, whose end was told late.
        m_attempts = 0;
        m_handlers.changed(true, {});
    } else if (type == "down") {
        m_bridged = false;
        m_exec ? m_patience.start(lastWordsMs) : settleLoss();
    } else if (type == "broken") {
        giveUp(
            cannotStart("the link to " + m_lease.target.text() + " broke: " + message.head["cause"].str()));
    } else {
        m_handlers.message(message);
    }
}

void FarLink::execEnded(const Failure& failure, int status) {
    m_lastFailure = failure;
    m_exec.reset();
    if (m_over) {
        left();
    } else if (status == provider::machineGoneStatus) {
        m_machineGone = true;
        giveUp(*failure);
    } else if (status == far::goneStatus) {
        giveUp(cannotStart(m_lease.target.text() + " has lost the run: " + failure->what()));
    } else if (m_bridged) {
        m_patience.start(lastWordsMs); // The bridge may still have something to read.
    } else {
        settleLoss();
    }
}

void FarLink::settleLoss() {
    m_patience.stop();
    m_bridged = false;
    const Error cause = m_lastFailure.value_or(cannotStart("it closed or fell silent"));
    if (!m_wasUp) {
        giveUp(m_lastFailure.value_or(
            cannotStart(m_lease.target.text() + " did not answer", "Run `nodgate doctor --remote TARGET`.")));
    } else if (nowMs() > m_lease.expiresMs && m_attempts > 8) {
        giveUp(cannotStart(m_lease.target.text() +
                           " was out of reach past the run's time to live: " + cause.what()));
    } else {
        m_retry.start(pauseBeforeTry(m_attempts++));
        if (std::exchange(m_up, false)) {
            m_handlers.changed(false, cause.what());
        }
    }
}

void FarLink::giveUp(const Error& error) {
    m_up = false;
    m_retry.stop();
    m_exec.reset();
    if (!std::exchange(m_over, true)) {
        m_patience.stop();
        m_handlers.broken(error);
    }
}

void FarLink::leave(loop::Callback done) {
    m_left = std::move(done);
    m_over = true;
    m_retry.stop();
    send("leave");
    m_patience.start(std::exchange(m_up, false) && m_exec ? leavingMs : 0);
}

void FarLink::left() {
    m_patience.stop();
    m_exec.reset();
    if (const loop::Callback done = std::exchange(m_left, {})) {
        done();
    }
}

} // namespace nodgate::server
