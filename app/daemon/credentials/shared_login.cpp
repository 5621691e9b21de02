#include "app/daemon/credentials/shared_login.h"

#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/base/steady.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::server {
namespace {

/// Twice what the agents themselves allow, so that the user's own finds the token renewed already.
constexpr std::int64_t renewalMarginMs = 600'000;
/// A token this new that is refused is not too old, and an agent must not be able to spend one after another.
constexpr std::int64_t newTokenMs = 60'000;
constexpr std::int64_t refusalRestMs = 5'000;
constexpr std::int64_t standInSeconds = 365 * 86'400;

} // namespace

std::shared_ptr<SharedLogin> SharedLogin::of(const agents::Login& login, const fs::path& file) {
    static std::map<std::string, std::weak_ptr<SharedLogin>> inUse;
    std::erase_if(inUse, [](const auto& entry) { return entry.second.expired(); });
    std::weak_ptr<SharedLogin>& known = inUse[file.string() + login.toJson().dump()];
    auto shared = known.expired() ? std::make_shared<SharedLogin>(login, file) : known.lock();
    known = shared;
    return shared;
}

void SharedLogin::load(const Access& access, const Done& done) {
    m_turns.take([self = shared_from_this(), access, done](const loop::Turns::Turn& turn) {
        self->read({}, access, turn, done);
    });
}

void SharedLogin::replace(const std::string& digest, const Access& access, const Done& done) {
    m_turns.take([self = shared_from_this(), digest, access, done](const loop::Turns::Turn& turn) {
        if (digest != sha256Hex(self->token()) || steadyMs() - self->m_refusedMs < refusalRestMs) {
            done(std::nullopt);
            return;
        }
        self->m_refusedMs = steadyMs();
        self->read(steadyMs() - self->m_newSinceMs < newTokenMs ? "" : self->token(), access, turn, done);
    });
}

void SharedLogin::read(const std::string& stale, const Access& access, const loop::Turns::Turn& turn,
                       const Done& done) {
    const Json job = Json::object({{"login", m_login.toJson()},
                                   {"path", m_file.string()},
                                   {"program", access.program.string()},
                                   {"route", access.route},
                                   {"stale", stale},
                                   {"rejection", m_state["rejection"]},
                                   {"margin_ms", marginMs()}});
    // The job keeps this alive though every run may end: killed half-way, it would lose the new token.
    const auto finish = [self = shared_from_this(), turn, done](const Failure& failure, rpc::Message& reply) {
        self->m_problem = failure ? failure->what() : reply.head["problem"].str();
        if (!failure) {
            self->take(reply.head);
        }
        done(failure);
    };
    try {
        m_job.emplace("nodgate-broker", access.environment, "login", job, finish);
    } catch (const Error& error) {
        done(error);
    }
}

void SharedLogin::take(const Json& reply) {
    for (const std::string& secret : reply["secrets"].toStrings()) {
        if (!secret.empty() && std::ranges::count(m_secrets, secret) == 0) {
            m_secrets.push_back(secret);
        }
    }
    const bool changed = reply["token"].str() != token();
    if (changed && !token().empty()) {
        m_former.push_back(token());
    }
    m_state = reply;
    if (reply["refreshed"].boolean()) {
        m_renewedMs = nowMs();
        m_newSinceMs = steadyMs();
    }
    if (changed) {
        m_refusedMs = 0;
        std::erase_if(m_watchers, [](const auto& watcher) { return watcher.first.expired(); });
        for (const auto& watcher : m_watchers) {
            watcher.second();
        }
    }
}

void SharedLogin::watch(std::weak_ptr<const void> owner, loop::Callback changed) {
    m_watchers.emplace_back(std::move(owner), std::move(changed));
}

/// A token that lasts only minutes is renewed half-way through.
std::int64_t SharedLogin::marginMs() const {
    const std::int64_t lifetime = m_state["expires_ms"].integer() - m_renewedMs;
    return m_renewedMs == 0 ? renewalMarginMs : std::clamp<std::int64_t>(lifetime / 2, 0, renewalMarginMs);
}

std::int64_t SharedLogin::dueMs() const {
    const std::int64_t expires = m_state["expires_ms"].integer();
    // After a logout the file is due all the time, so that the next login is noticed.
    return token().empty() ? 1 : expires == 0 ? 0 : std::max<std::int64_t>(expires - marginMs(), 1);
}

bool SharedLogin::expired() const {
    const std::int64_t expires = m_state["expires_ms"].integer();
    return !token().empty() && expires != 0 && expires <= nowMs();
}

Json SharedLogin::standIn(const std::string& placeholder) const {
    return Json::parse(replaced(m_state["stand_in"].dump(), "{placeholder}", placeholder));
}

Json SharedLogin::standInReply(const std::string& placeholder) const {
    Json reply = Json::object({{"access_token", placeholder},
                               {"refresh_token", placeholder},
                               {"token_type", "Bearer"},
                               {"expires_in", standInSeconds}});
    return m_login.refresh.idToken.empty() ? reply : reply.set("id_token", m_state["id_token"]);
}

} // namespace nodgate::server
