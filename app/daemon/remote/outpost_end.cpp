// A remote run, from its agent's exit or a failure to the end of its machine.

#include "app/daemon/remote/outpost.h"
#include "app/daemon/remote/salvage.h"

#include <csignal>

namespace nodgate::server {
namespace {

/// How long a stopped run waits for a link that is lost, and for its files over one that is not.
constexpr int lostLinkPatienceMs = 10'000;
constexpr int fetchPatienceMs = 300'000;

} // namespace

void Outpost::kill() {
    m_killed = true;
    if (m_stage < Stage::Running) {
        leave(std::nullopt);
    } else if (m_stage < Stage::Leaving) {
        tell("kill");
        m_link->hurry();
        m_patience.start(m_link->up() ? fetchPatienceMs : lostLinkPatienceMs);
    }
}

void Outpost::fail(const Error& error) {
    if (m_stage != Stage::Leaving) {
        noteFailure(error);
        leave(error);
    }
}

void Outpost::noteFailure(const Error& error) {
    // Once the agent has started, this is ignored, and a warning tells.
    m_handlers.message({Json::object({{"type", "failed"}, {"error", rpc::errorToJson(error)}})});
    if (m_stage == Stage::Running && !m_lease.work.empty()) {
        m_status = 128 + SIGKILL;
        m_loss = error.what();
    }
}

/// The machine may have outlived the bridge or the keeper. A new keeper ends what the old one started, and
/// serves the files.
void Outpost::linkBroke(const Error& error) {
    if (m_stage == Stage::Leaving || m_lease.work.empty() || m_link->machineGone() ||
        std::exchange(m_linkReplaced, true)) {
        fail(error);
        return;
    }
    noteFailure(error);
    if (std::exchange(m_stage, Stage::Emptying) == Stage::Running) {
        const std::string sentence = std::string("The run was cut short: ") + error.what();
        m_journal.add({.kind = "link", .summary = sentence, .by = "nodgate"});
        m_reports.warn(sentence + ".");
    }
    // Later, since the caller is the link.
    loop::post(m_lifetime.bind([this, error] {
        try {
            m_mirror->abandon(error);
            m_stage == Stage::Emptying ? connect() : void();
        } catch (const Error& again) {
            fail(again);
            m_mirror->abandon(again); // It has no link to open.
        }
    }));
}

void Outpost::empty() {
    if (m_lease.work.empty()) {
        leave(std::nullopt);
        return;
    }
    m_mirror->pull([this](const Failure& failure) {
        // With the link lost it is tried again when that is back.
        if (m_stage == Stage::Emptying && (!failure || m_link->up())) {
            for (const std::string& warning : m_mirror->warnings()) {
                m_reports.warn(warning);
            }
            leave(failure);
        }
    });
}

void Outpost::leave(const Failure& unfetched) {
    m_stage = Stage::Leaving;
    m_patience.stop();
    m_renewTimer.stop();
    m_renewal.reset();
    m_call.reset();
    m_reports.mirrored(nullptr);
    const bool behind = unfetched && !m_lease.work.empty();
    const bool keep = behind && !(m_link && m_link->machineGone());
    if (behind) {
        m_journal.add({.kind = "link",
                       .summary = std::string("The last files were not fetched: ") + unfetched->what(),
                       .by = "nodgate"});
        m_reports.warn(keep ? leftBehind(m_lease, m_journal.run()) + " The cause: " + describe(*unfetched)
                            : lostForGood(*unfetched));
    }
    // Later, since the caller may be the mirror or the link.
    loop::post(m_lifetime.bind([this, keep] {
        if (m_mirror) {
            m_mirror->abandon(refused("the run has ended", "Try again."));
        }
        const auto next = [this, keep] { keep || !m_exists ? finish() : destroy(); };
        m_link ? m_link->leave(next) : next();
    }));
}

void Outpost::destroy() {
    const auto destroyed = [this](const Failure& failure, int /*status*/, const std::string&) {
        m_exists = failure.has_value();
        if (failure) {
            m_reports.warn(leftBehind(m_lease, m_journal.run()) + " The cause: " + describe(*failure));
        }
        finish();
    };
    try {
        if (!m_lease.work.empty()) {
            m_lease.work.clear(); // What is half destroyed must never be fetched.
            m_lease.save(m_folder);
        }
        m_call.emplace(m_lease, m_environment, destroyRequest(), destroyed);
    } catch (const Error& error) {
        destroyed(error, 0, {});
    }
}

void Outpost::finish() {
    if (!m_exists) {
        Lease::forget(m_folder);
    }
    m_journal.hooks().update(Json::object({{"link", ""}}));
    loop::post(m_lifetime.bind([this] { m_handlers.ended(m_status); }));
}

} // namespace nodgate::server
