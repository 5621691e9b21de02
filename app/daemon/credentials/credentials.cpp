// Finding a run's credentials, before anything of it is made.

#include "app/daemon/credentials/credentials.h"

#include "app/daemon/credentials/keyring.h"
#include "app/daemon/environment.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/policy/decide.h"

#include <algorithm>

namespace nodgate::server {
namespace {

class Supply : public std::enable_shared_from_this<Supply> {
public:
    using Done = std::function<void(const Failure&, Plan&)>;

    Supply(Plan plan, Done done) : m_plan(std::move(plan)), m_done(std::move(done)) {}

    void start() {
        attempt([this] {
            m_wanted = m_plan.policy.secrets;
            for (const agents::Credential& own : agent().credentials) {
                if (!own.hosts.empty() && std::ranges::count(m_wanted, own.env, &policy::Secret::env) == 0 &&
                    std::ranges::count(m_plan.policy.inspect.canaries, own.env) == 0) {
                    m_wanted.push_back({own.env, own.hosts, true, own.headers});
                    m_plan.bind(m_wanted.back(), runtime::valueOf(m_plan.userEnvironment, own.env),
                                "environment");
                }
            }
            searchKeyring();
        });
    }

private:
    /// Outside a sandbox an agent keeps the user's own login, so there it needs nothing.
    const agents::Profile& agent() const {
        static const agents::Profile none;
        return m_plan.profile && m_plan.runtime->isolated() ? *m_plan.profile : none;
    }

    bool has(const std::string& name) const {
        return std::ranges::count(m_plan.secrets, name, &BoundSecret::env) > 0;
    }

    void attempt(const loop::Callback& step) {
        try {
            step();
        } catch (const std::exception& error) {
            finish(asCannotStart(error));
        }
    }

    void finish(const Failure& failure) {
        if (const Done done = std::exchange(m_done, {})) {
            done(failure, m_plan);
        }
    }

    void searchKeyring() {
        Json names = Json::array();
        for (const policy::Secret& secret : m_wanted) {
            if (!has(secret.env)) {
                names.push(secret.env);
            }
        }
        const auto found = [self = shared_from_this()](const Failure& failure, rpc::Message& reply) {
            self->m_keyringProblem = failure ? failure->what() : "";
            self->attempt([&] { self->takeKeyring(reply.head); });
        };
        try {
            if (!names.items().empty()) {
                askKeyring(m_plan.userEnvironment, "get", Json::object({{"names", names}}), found);
                return;
            }
        } catch (const Error& error) {
            m_keyringProblem = error.what();
        }
        readLogin(0);
    }

    void takeKeyring(const Json& reply) {
        m_locked = reply["locked"].toStrings();
        for (const policy::Secret& secret : m_wanted) {
            m_plan.bind(secret, reply["values"][secret.env].str(), "keyring");
        }
        // Another login would be another account, and another bill.
        for (const std::string& name : m_locked) {
            const auto& own = agent().credentials;
            const bool needed =
                (std::ranges::count(own, name, &agents::Credential::env) > 0 && !hasCredential()) ||
                std::ranges::any_of(m_wanted,
                                    [&](const auto& each) { return each.env == name && !each.optional; });
            if (needed) {
                throw cannotStart("the secret " + name + " is in the keyring, which is locked",
                                  "Unlock the keyring, or export the variable.");
            }
        }
        if (!m_locked.empty()) {
            m_plan.warnings.push_back("The keyring is locked, so the run goes without " +
                                      join(m_locked, ", ") + ".");
        }
        readLogin(0);
    }

    bool hasCredential() const {
        const auto bound = [this](const agents::Credential& credential) { return has(credential.env); };
        return std::ranges::any_of(agent().credentials, bound) || std::ranges::any_of(agent().logins, bound);
    }

    /// A file may have room for many logins, and a worker for each that is not there would be slow.
    bool lacks(const fs::path& file, const agents::Login& login) const {
        const auto read = m_members.find(file);
        return read != m_members.end() && std::ranges::count(read->second, login.token) == 0;
    }

    void readLogin(std::size_t index) {
        for (; index < agent().logins.size(); ++index) {
            const agents::Login& login = agent().logins[index];
            const fs::path file = loginFileOf(login, m_plan);
            std::error_code unreadable;
            if (has(login.env) ||
                std::ranges::any_of(login.unless, [this](const auto& name) { return has(name); }) ||
                (!fs::exists(file, unreadable) && !unreadable) || lacks(file, login)) {
                continue;
            }
            const auto shared = SharedLogin::of(login, file);
            shared->load(accessFor(login, m_plan, m_plan),
                         [self = shared_from_this(), shared, index](const Failure& failure) {
                             self->attempt([&] {
                                 self->takeLogin(self->agent().logins[index], shared, failure);
                                 self->readLogin(index + 1);
                             });
                         });
            return;
        }
        admitKeyHosts();
        requireAll();
        std::ranges::move(credentialWarnings(m_plan), std::back_inserter(m_plan.warnings));
        finish(std::nullopt);
    }

    void takeLogin(const agents::Login& login, const std::shared_ptr<SharedLogin>& shared,
                   const Failure& failure) {
        if (!failure) {
            m_members[shared->file()] = shared->members();
        }
        const std::string named = "the login in " + shared->file().string();
        if (failure || shared->expired()) {
            m_broken.emplace_back(failure
                                      ? failure->what()
                                      : named + " has expired, and cannot be renewed: " + shared->problem());
            // What would take this login's place may be another account.
            m_unusable.push_back(login.env);
            return;
        }
        const auto unusable = [this](const auto& name) { return std::ranges::count(m_unusable, name) > 0; };
        if (shared->token().empty() || std::ranges::any_of(login.unless, unusable)) {
            return;
        }
        if (!shared->problem().empty()) {
            m_plan.warnings.push_back("Soon " + named +
                                      " expires, and it cannot be renewed: " + shared->problem() + ".");
        }
        const auto listed = std::ranges::find(m_plan.policy.secrets, login.env, &policy::Secret::env);
        m_plan.bind(listed != m_plan.policy.secrets.end()
                        ? *listed
                        : policy::Secret{login.env, login.hosts, true, login.headers},
                    shared->token(), shared->file());
        m_plan.secrets.back().login = shared;
        m_plan.secrets.back().variable = login.standIn.empty();
        admitHostsOf(login);
        if (const std::string path = mountShowing(shared->file(), m_plan); !path.empty()) {
            throw cannotStart("mounting " + path + " would show the agent " + named, "Name a narrower path.");
        }
    }

    void admitHostsOf(const agents::Login& login) {
        AgentHosts hosts{.owner = agent().name};
        for (const std::string& host : login.hosts) {
            if (std::ranges::count(agent().allowed, host, &agents::Destination::host) == 0) {
                hosts.allowed.push_back({host, {}, login.paths});
            }
        }
        std::ranges::move(m_plan.admit(hosts), std::back_inserter(m_plan.warnings));
    }

    /// A key from the environment or the keyring opens what the same provider's login would.
    void admitKeyHosts() {
        for (const agents::Credential& key : agent().credentials) {
            const auto login = std::ranges::find(agent().logins, key.hosts, &agents::Login::hosts);
            if (has(key.env) && login != agent().logins.end()) {
                admitHostsOf(*login);
            }
        }
    }

    void requireAll() {
        for (const policy::Secret& secret : m_wanted) {
            if (!secret.optional && !has(secret.env)) {
                throw cannotStart("the policy needs the secret " + secret.env + ", which is not set" +
                                      (m_keyringProblem.empty() ? "" : ", and " + m_keyringProblem),
                                  "Export it where you start nodgate, store it with `nodgate secret set " +
                                      secret.env + "`, or mark it `optional: true`.");
            }
        }
        std::vector<std::string> names;
        for (const agents::Credential& credential : agent().credentials) {
            names.push_back(credential.env);
        }
        if (names.size() > 3) {
            names.resize(3);
            names.back() = "another of its keys";
        }
        const bool needsOne =
            !m_plan.settings["agent"].str().empty() && !(names.empty() && agent().logins.empty());
        if (needsOne && !hasCredential()) {
            throw cannotStart(
                !m_broken.empty() ? m_broken.front()
                : names.empty()   ? agent().title + " is not logged in"
                                  : agent().title + " is not logged in, and " + join(names, " or ") +
                                      " is neither in your environment nor in the keyring",
                join({agent().login, redirection(m_plan)}, redirection(m_plan).empty() ? "" : " "));
        }
        if (!m_broken.empty()) {
            m_plan.warnings.push_back("The run goes without a login: " + m_broken.front() + ".");
        }
    }

    Plan m_plan;
    Done m_done;
    std::vector<policy::Secret> m_wanted;
    std::string m_keyringProblem;
    std::vector<std::string> m_locked;
    std::map<fs::path, std::vector<std::string>> m_members;
    std::vector<std::string> m_broken;   ///< Why logins cannot be used.
    std::vector<std::string> m_unusable; ///< Their names.
};

} // namespace

void supplyCredentials(Plan plan, std::function<void(const Failure&, Plan&)> done) {
    std::make_shared<Supply>(std::move(plan), std::move(done))->start();
}

SharedLogin::Access accessFor(const agents::Login& login, const Plan& plan, const Permissions& permissions) {
    SharedLogin::Access access{Json::object({{"trust", permissions.trust + permissions.userTrust}}),
                               plan.program, tlsEnvironment(plan.userEnvironment)};
    if (login.refresh.url.empty()) {
        return access;
    }
    const Endpoint server = Url::parse(login.refresh.url).endpoint;
    const policy::Network& network = permissions.policy.network;
    const auto route = std::ranges::find(network.resolve, server, &policy::Route::from);
    std::optional<Endpoint> proxy = network.upstreamProxy;
    if (route != network.resolve.end()) {
        access.route.set("connect_to", route->to.toString());
    } else if (const auto* usual = permissions.proxies.leadingTo(true, server); usual != nullptr && !proxy) {
        proxy = usual->endpoint;
    }
    if (proxy && !policy::anyHostMatches(network.noProxy, server.host)) {
        const auto own = std::ranges::find(permissions.secrets, "PROXY_LOGIN", &BoundSecret::env);
        const bool listed =
            own != permissions.secrets.end() && policy::anyHostMatches(own->hosts, proxy->host);
        access.route.set("proxy", "http://" + proxy->toString())
            .set("proxy_login", toBase64(listed ? own->value : permissions.proxies.loginFor(*proxy)));
    }
    return access;
}

} // namespace nodgate::server
