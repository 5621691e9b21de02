#pragma once

#include "core/base/paths.h"
#include "core/localserver/server.h"
#include "tests/harness/podman.h"

namespace nodgate::test {

/// How long a test waits for something that must happen.
constexpr int patienceMs = 60'000;

/// A user of nodgate: a home folder, a NODGATE_HOME, and a repository with one commit that holds
/// README.md. The daemon is stopped with the object.
class Home {
public:
    /// With `containers`, the user is never root, and has Podman::rootless().
    explicit Home(bool containers = containersByDefault && containersByDefault());
    Home(const Home&) = delete;
    Home& operator=(const Home&) = delete;
    ~Home();

    /// Lets the row of a data-driven test decide.
    static inline bool (*containersByDefault)() = nullptr;
    /// Lets that row add to the environment of each command.
    static inline void (*equipForRow)(std::map<std::string, std::string>&) = nullptr;

    fs::path path() const { return m_folder.path(); }
    fs::path repo() const { return path() / "project"; }
    Paths paths() const { return Paths::under(environment.at("NODGATE_HOME")); }
    fs::path write(const fs::path& name, std::string_view content, unsigned mode = 0644) const;
    /// Writes a file of the repository, and commits it.
    void commit(const std::string& name, std::string_view content, unsigned mode = 0644) const;

    /// What every command gets: HOME and NODGATE_HOME at first.
    std::map<std::string, std::string> environment;

    /// The command line, started in the repository.
    Command command(const std::vector<std::string>& arguments) const;
    Outcome nodgate(const std::vector<std::string>& arguments, const std::string& input = {}) const;
    /// Its standard output; throws unless it exits with 0.
    std::string output(const std::vector<std::string>& arguments) const;
    /// `nodgate run OPTIONS -- sh -c SCRIPT`, to its end or detached. start() returns the run's id.
    Outcome run(const std::string& script, std::vector<std::string> options = {}) const;
    std::string start(const std::string& script, std::vector<std::string> options = {}) const;

    Json show(const std::string& run) const;
    std::string state(const std::string& run) const { return show(run)["state"].str(); }
    std::string lastRun() const;
    std::vector<Json> events(const std::string& run, std::string_view kind = {}) const;
    Json approvals() const;

    /// The process of the daemon, and of one of its workers, such as "nodgate-gate". Each throws where there
    /// is none, so a signal never goes astray.
    pid_t daemon() const;
    pid_t worker(const std::string& name) const;
    /// Each waits, and throws where patience runs out.
    Json awaitApproval(std::int64_t sharedBy = 1) const;
    void awaitOutput(const std::string& run, std::string_view text) const;
    void awaitActivity(const std::string& run, const std::string& wanted) const;

    /// Writes a policy that routes each host's port 443 to a TLS server and trusts it. `top` is
    /// further YAML at the top level, and `network` further lines of that section, indented by two.
    fs::path policy(const std::map<std::string, const localserver::Server*>& routes,
                    const std::string& top = {}, const std::string& network = {}) const;

private:
    fs::path m_program;
    std::unique_ptr<OrdinaryUser> m_user;
    TempDir m_folder;
};

/// Polls until `condition` holds; throws, naming `what`, where patience runs out.
void await(const std::function<bool()>& condition, const std::string& what);

/// Answers every request with 200 and "served".
void serve(const localserver::Request& request, localserver::Responder& responder);

} // namespace nodgate::test
