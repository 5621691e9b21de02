#pragma once

#include "core/rpc/client.h"
#include "tests/harness/home.h"

#include <set>

namespace nodgate::test {

/// Throws `complaint` unless `holds`.
void insist(bool holds, const std::string& complaint);

/// A user whose agents are agent.pl, the server that they call, and the checks of what must hold after any
/// fault. A run's name is also its agent's. Every check throws where it fails.
class Yard {
public:
    /// `top` is further YAML at the top of the policy.
    explicit Yard(const std::string& top = {});

    Home home;
    fs::path policy;
    /// Whether await() allows what waits for approval.
    bool approves = true;

    std::uint16_t port() const { return m_server.port(); }
    /// `nodgate run OPTIONS` for the agent; with no `steps` it never ends.
    std::vector<std::string> arguments(const std::string& name, std::vector<std::string> options,
                                       int steps = 0) const;
    /// Starts one that never ends, and waits for its first request.
    void start(const std::string& name, const std::string& runtime = "sandbox");

    /// Each starts the daemon where none runs.
    pid_t daemon();
    Json call(std::string_view method, const Json& params = Json::object());
    /// Null where there is no such run.
    Json record(const std::string& name);

    void await(const std::function<bool()>& condition, const std::string& what);
    /// The highest number that the server has had from this agent.
    std::int64_t reached(const std::string& name) const;
    /// Waits until the agent has got further, or with false until its run is sealed.
    bool goesOn(const std::string& name);
    Json awaitSeal(const std::string& name);

    /// Reads the run's receipts, as a client would. None of them may be missing later.
    void acknowledge(const std::string& name);
    /// Each request had its receipt on disk as it arrived, and no process is left without its daemon.
    void checkSupervision();
    /// A sealed run has every receipt and all its work, and its bundle verifies.
    void checkEvidence(const std::string& name);
    void checkShownInterrupted(const std::string& name);
    /// Resumes the run, whose agent must go on from its work.
    void resume(const std::string& name);
    /// Every folder and worktree belongs to a run.
    void checkNoOrphans();

private:
    void serve(const localserver::Request& request, localserver::Responder& responder);
    void approveAll();
    std::vector<Json> receipts(const std::string& name);

    std::optional<rpc::Client> m_client;
    std::map<std::string, std::set<std::string>> m_acknowledged; ///< Signatures, by run.
    std::map<std::string, std::set<std::string>> m_approved;     ///< Approvals, by the run's id.
    mutable std::mutex m_mutex;
    std::map<std::string, std::map<std::int64_t, std::string>> m_heard; ///< Targets, by agent and number.
    std::string m_unreceipted;
    localserver::Server m_server;
};

} // namespace nodgate::test

/// Fails the test with what `action` throws.
#define VERIFY_HOLDS(...)                                                                                    \
    do {                                                                                                     \
        const std::string broken = nodgate::test::errorOf(__VA_ARGS__);                                      \
        QVERIFY2(broken.empty(), broken.c_str());                                                            \
    } while (false)
