#include "app/daemon/credentials/live_secrets.h"

#include "core/base/clock.h"

#include <algorithm>

namespace nodgate::server {
namespace {

/// Timers stand still while the machine sleeps, so the clock is looked at this often.
constexpr std::int64_t longestLoginWaitMs = 30'000;

} // namespace

LiveSecrets::LiveSecrets(Journal& journal, const Plan& plan, const Permissions& permissions,
                         std::function<void(Json)> send)
    : m_journal(journal), m_plan(plan), m_permissions(permissions), m_send(std::move(send)),
      m_timer([this] { renewWhatIsDue(); }) {
    for (const BoundSecret& secret : m_permissions.secrets) {
        if (secret.login) {
            secret.login->watch(m_lifetime.token(), [this, name = secret.env] {
                catchUp();
                m_journal.add(
                    {.kind = "secret", .summary = "The login " + name + " has changed", .by = "nodgate"});
                m_send(Json::object({{"secrets", secrets()}}));
            });
        }
    }
    catchUp();
}

void LiveSecrets::catchUp() {
    m_journal.setMasker(m_permissions.masker());
    schedule(1000);
}

Json LiveSecrets::secrets() const {
    Json list = Json::array();
    for (const BoundSecret& secret : m_permissions.secrets) {
        // Once the user has logged out, the login goes to no host.
        const bool gone = secret.login && secret.login->token().empty();
        list.push(Json::object(
            {{"env", secret.env},
             {"placeholder", secret.placeholder},
             {"value", secret.login && !gone ? secret.login->token() : secret.value},
             {"hosts", gone ? Json::array() : Json::strings(secret.hosts)},
             {"headers", Json::strings(secret.headers)},
             {"renewable", secret.login != nullptr},
             {"former", secret.login ? Json::strings(secret.login->formerTokens()) : Json::array()}}));
    }
    return list;
}

Json LiveSecrets::settings() const {
    Json kept = Json::array();
    const auto keep = [&kept](const std::string& url, const std::string& when, const std::string& answer) {
        if (!url.empty()) {
            kept.push(Json::object({{"url", url}, {"when", when}, {"answer", answer}}));
        }
    };
    static const std::vector<agents::Login> none;
    for (const agents::Login& login :
         m_plan.profile&& m_plan.runtime->isolated() ? m_plan.profile->logins : none) {
        const auto bound = std::ranges::find(m_permissions.secrets, login.env, &BoundSecret::env);
        if (bound != m_permissions.secrets.end() && bound->login) {
            keep(login.refresh.url, bound->placeholder,
                 bound->login->standInReply(bound->placeholder).dump());
            for (const auto& [url, answer] : login.answers) {
                keep(url, {}, answer);
            }
        }
        keep(login.refresh.url, {}, {});
        for (const std::string& url : login.closed) {
            keep(url, {}, {});
        }
    }
    return Json::object({{"kept", kept}, {"proxies", m_permissions.proxies.toJson()}});
}

void LiveSecrets::handle(const Json& message) {
    if (!message.has("refused")) {
        m_journal.add({.kind = "secret", .summary = message["summary"].str(), .by = "nodgate"});
        return;
    }
    const auto secret = std::ranges::find(m_permissions.secrets, message["refused"].str(), &BoundSecret::env);
    if (secret == m_permissions.secrets.end() || !secret->login) {
        return;
    }
    const auto answer = [this, login = secret->login, id = message["id"]](const Failure&) {
        noteProblem(*login);
        m_send(Json::object({{"secrets", secrets()}, {"id", id}}));
    };
    secret->login->replace(message["digest"].str(), accessFor(secret->login->login(), m_plan, m_permissions),
                           m_lifetime.bind(answer));
}

void LiveSecrets::renewWhatIsDue() {
    for (const BoundSecret& secret : m_permissions.secrets) {
        if (secret.login && secret.login->dueMs() != 0 && secret.login->dueMs() <= nowMs()) {
            secret.login->load(
                accessFor(secret.login->login(), m_plan, m_permissions),
                m_lifetime.bind([this, login = secret.login](const Failure&) { noteProblem(*login); }));
        }
    }
    schedule(0);
}

/// A login that is still due after its turn has failed, and is tried again later.
void LiveSecrets::schedule(std::int64_t leastMs) {
    std::optional<std::int64_t> waitMs;
    for (const BoundSecret& secret : m_permissions.secrets) {
        if (secret.login && secret.login->dueMs() != 0) {
            const std::int64_t left = std::max(secret.login->dueMs() - nowMs(), leastMs);
            waitMs = std::min(waitMs.value_or(longestLoginWaitMs), left > 0 ? left : longestLoginWaitMs);
        }
    }
    if (waitMs) {
        m_timer.start(*waitMs);
    }
}

void LiveSecrets::noteProblem(const SharedLogin& login) {
    if (std::exchange(m_lastProblem, login.problem()) != login.problem() && !login.problem().empty()) {
        m_journal.add({.kind = "secret",
                       .summary = "The login in " + login.file().string() + " cannot be renewed: " +
                                  login.problem() + ". Log in again outside nodgate; the run then goes on",
                       .by = "nodgate"});
    }
}

} // namespace nodgate::server
