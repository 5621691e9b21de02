#pragma once

#include "app/daemon/job.h"
#include "app/loop/turns.h"
#include "core/agents/credentials.h"

namespace nodgate::server {

/// One login of the user's, for all the runs that use it. Its file is read and renewed by a worker, one
/// job at a time. Each job reads the file first, so of many that ask, only the first renews.
class SharedLogin : public std::enable_shared_from_this<SharedLogin> {
public:
    /// How the worker reaches the token endpoint for a run.
    struct Access {
        Json route;
        fs::path program;
        runtime::Environment environment;
    };
    /// `failure`: the file cannot be read. Where a renewal fails, problem() says why.
    using Done = std::function<void(const Failure& failure)>;

    static std::shared_ptr<SharedLogin> of(const agents::Login& login, const fs::path& file);
    SharedLogin(agents::Login login, fs::path file) : m_login(std::move(login)), m_file(std::move(file)) {}

    /// Reads the file, and renews a token that is due.
    void load(const Access& access, const Done& done);
    /// The same after a server has refused the token with this SHA-256.
    void replace(const std::string& digest, const Access& access, const Done& done);
    /// Calls back after each job that brings another token, while `owner` lives.
    void watch(std::weak_ptr<const void> owner, loop::Callback changed);

    const agents::Login& login() const { return m_login; }
    const fs::path& file() const { return m_file; }
    /// Empty where the file has held no such login.
    const std::string& token() const { return m_state["token"].str(); }
    const std::string& problem() const { return m_problem; }
    /// The dotted paths of the texts in the file.
    std::vector<std::string> members() const { return m_state["members"].toStrings(); }
    bool expired() const;
    /// When it should be renewed; zero for never.
    std::int64_t dueMs() const;
    /// Every token that has been in the file, of every kind.
    const std::vector<std::string>& secrets() const { return m_secrets; }
    /// The access tokens among them.
    const std::vector<std::string>& formerTokens() const { return m_former; }
    Json standIn(const std::string& placeholder) const;
    /// What a token endpoint would answer, with the placeholder for each token.
    Json standInReply(const std::string& placeholder) const;

private:
    void read(const std::string& stale, const Access& access, const loop::Turns::Turn& turn,
              const Done& done);
    void take(const Json& reply);
    std::int64_t marginMs() const;

    agents::Login m_login;
    fs::path m_file;
    Json m_state; ///< The worker's last reply.
    std::string m_problem;
    std::vector<std::string> m_secrets;
    std::vector<std::string> m_former;
    std::int64_t m_renewedMs = 0;
    std::int64_t m_newSinceMs = 0; ///< The same moment by steadyMs().
    std::int64_t m_refusedMs = 0;  ///< When a refusal of this token was last looked into.
    std::vector<std::pair<std::weak_ptr<const void>, loop::Callback>> m_watchers;
    loop::Turns m_turns;
    std::optional<Job> m_job;
};

} // namespace nodgate::server
