#include "tests/faults/yard.h"

#include "core/base/text.h"
#include "core/rpc/control_socket.h"
#include "core/store/database.h"
#include "tests/faults/processes.h"

#include <poll.h>

#include <QDeadlineTimer>

namespace nodgate::test {
namespace {

constexpr std::size_t largestWork = 1 << 20;

bool isOnDisk(const fs::path& file, const std::string& target) {
    const std::string url = "http://api.test" + target + "\"";
    store::Database database(file, store::Database::Access::Read);
    return database
        .query(R"(SELECT 1 FROM receipts WHERE instr(line, ?) AND instr(line, '"kind":"http"')
                  AND instr(line, '"verdict":"allow"') ORDER BY rowid DESC)",
               url)
        .next();
}

std::string workLine(std::int64_t number) {
    return std::to_string(10'000'000 + number).substr(1) + "\n";
}

std::set<std::string> namesIn(const fs::path& folder) {
    std::set<std::string> names;
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator(folder, missing)) {
        names.insert(entry.path().filename());
    }
    return names;
}

} // namespace

void insist(bool holds, const std::string& complaint) {
    if (!holds) {
        throw refused(complaint);
    }
}

Yard::Yard(const std::string& top)
    : m_server([this](const auto& request, auto& responder) { serve(request, responder); },
               {.record = false}) {
    adoptOrphans();
    home.write("project/agent.pl", readFile(NODGATE_AGENT, largestWork));
    git(home.repo(), {"add", "."});
    git(home.repo(), {"commit", "-m", "Agent"});
    policy = home.write("yard.yaml", "version: 1\n" + top + R"(
network:
  default: deny
  rules: [{host: api.test, verdict: allow}, {host: api.test, paths: ["/*/*/ask"], verdict: ask}]
  resolve: {"api.test:80": "127.0.0.1:)" +
                                         std::to_string(port()) + "\"}\n");
}

void Yard::serve(const localserver::Request& request, localserver::Responder& responder) {
    const std::string fault =
        errorOf([&] { insist(isOnDisk(home.paths().database(), request.target), "no receipt"); });
    const std::vector<std::string> parts = split(request.target, '/');
    {
        const std::lock_guard lock(m_mutex);
        m_unreceipted += fault.empty() ? "" : request.target + ": " + fault + "\n";
        m_heard[parts.at(1)][std::stoll(parts.at(2))] = request.target;
    }
    responder.reply(200, "served\n");
}

std::vector<std::string> Yard::arguments(const std::string& name, std::vector<std::string> options,
                                         int steps) const {
    options.insert(options.begin(), {"run", "--name", name, "--policy", policy});
    options.insert(options.end(), {"--", "perl", "agent.pl", name, std::to_string(steps)});
    return options;
}

void Yard::start(const std::string& name, const std::string& runtime) {
    home.output(arguments(name, {"--detach", "--runtime", runtime}));
    insist(goesOn(name), name + " has ended: " + record(name).dump());
}

pid_t Yard::daemon() {
    if (pollfd ended{m_client ? m_client->fd() : -1, 0, 0}; !m_client || ::poll(&ended, 1, 0) != 0) {
        home.output({"daemon", "start"});
        m_client.emplace(rpc::connectToDaemon(home.paths()), "cli");
    }
    return static_cast<pid_t>(m_client->daemonPid());
}

Json Yard::call(std::string_view method, const Json& params) {
    daemon();
    return m_client.value().call(method, params).head;
}

Json Yard::record(const std::string& name) {
    const Json::Array runs = call("run.list")["runs"].items();
    const auto found = std::ranges::find(runs, name, [](const Json& run) { return run["name"].str(); });
    return found != runs.end() ? *found : Json();
}

void Yard::approveAll() {
    const Json waiting = call("approval.list");
    for (const Json& approval : waiting["approvals"].items()) {
        // Its run may have ended meanwhile, or the disk be full.
        if (errorOf([&] {
                call("approval.answer", Json::object({{"approval", approval["id"]}, {"verdict", "allow"}}));
            }).empty()) {
            m_approved[approval["run"].str()].insert(approval["id"].str());
        }
    }
}

void Yard::await(const std::function<bool()>& condition, const std::string& what) {
    for (const QDeadlineTimer deadline(patienceMs); !condition(); QTest::qWait(25)) {
        insist(!deadline.hasExpired(), "gave up waiting for " + what);
        if (approves) {
            approveAll();
        }
    }
}

std::int64_t Yard::reached(const std::string& name) const {
    const std::lock_guard lock(m_mutex);
    const auto found = m_heard.find(name);
    return found != m_heard.end() ? found->second.rbegin()->first : 0;
}

bool Yard::goesOn(const std::string& name) {
    const std::int64_t before = reached(name);
    bool ended = false;
    await(
        [&] {
            ended = call("run.get", Json::object({{"run", name}}))["sealed"].boolean();
            return ended || reached(name) > before;
        },
        name + " to go on or end");
    return !ended;
}

Json Yard::awaitSeal(const std::string& name) {
    Json run;
    await(
        [&] {
            run = call("run.get", Json::object({{"run", name}}));
            return run["sealed"].boolean();
        },
        "the seal of " + name);
    return run;
}

std::vector<Json> Yard::receipts(const std::string& name) {
    return call("run.receipts", Json::object({{"run", name}, {"limit", 5000}}))["receipts"].items();
}

void Yard::acknowledge(const std::string& name) {
    for (const Json& receipt : receipts(name)) {
        m_acknowledged[name].insert(receipt["sig"].str());
    }
}

void Yard::checkSupervision() {
    std::string left;
    errorOf([&] { test::await([&] { return (left = strays()).empty(); }, "orphans to end"); });
    insist(left.empty(), "these processes have no supervisor: " + left);
    const std::lock_guard lock(m_mutex);
    insist(m_unreceipted.empty(), "these requests arrived before their receipts: " + m_unreceipted);
}

void Yard::checkEvidence(const std::string& name) {
    const Json run = awaitSeal(name);
    std::set<std::string> missing = m_acknowledged[name];
    missing.merge(std::set(m_approved[run["id"].str()]));
    {
        const std::lock_guard lock(m_mutex);
        for (const auto& [number, target] :
             m_heard.contains(name) ? m_heard[name] : std::map<std::int64_t, std::string>()) {
            missing.insert("http://api.test" + target);
        }
    }
    for (const Json& receipt : receipts(name)) {
        missing.erase(receipt["sig"].str());
        if (receipt["verdict"].str() == "allow") {
            missing.erase(receipt["detail"]["approval"].str());
            missing.erase(receipt["detail"]["url"].str());
        }
    }
    insist(missing.empty(),
           name + " has lost the receipts of " + join({missing.begin(), missing.end()}, ", "));

    if (const std::int64_t last = reached(name); last > 0) {
        std::string expected;
        for (std::int64_t number = 1; number <= last; ++number) {
            expected += workLine(number);
        }
        insist(readFile(fs::path(run["workspace"].str()) / name, largestWork).starts_with(expected),
               name + " has lost work");
        daemon();
        const std::string patch = m_client.value().call("run.diff", Json::object({{"run", name}})).body;
        insist(patch.find("+" + workLine(last)) != std::string::npos,
               "the diff of " + name + " lacks work: " + run.dump());
    }
    home.output({"export", name, "-o", "../run.zip"});
    home.output({"verify", "../run.zip"});
}

void Yard::checkShownInterrupted(const std::string& name) {
    const Json run = awaitSeal(name);
    insist(run["interrupted"].boolean() && !run["error"].str().empty(),
           "not marked as interrupted: " + run.dump());
    insist(home.output({"show", name}).find(" (interrupted)\n") != std::string::npos,
           "`show` does not say interrupted");
    insist(std::ranges::any_of(split(home.output({"ls"}), '\n'),
                               [&run](const std::string& line) {
                                   return line.starts_with(run["id"].str()) &&
                                          line.find(" interrupted ") != std::string::npos;
                               }),
           "`ls` does not say interrupted");
}

void Yard::resume(const std::string& name) {
    const std::int64_t before = reached(name);
    home.output({"run", "--detach", "--resume", name});
    await([&] { return reached(name) > before; }, name + " to go on from its work");
    insist(!record(name)["interrupted"].boolean(), name + " is still marked as interrupted");
}

void Yard::checkNoOrphans() {
    std::set<std::string> folders;
    std::set<std::string> worktrees;
    const Json::Array runs = call("run.list")["runs"].items();
    for (const Json& run : runs) {
        folders.insert(run["id"].str());
        if (run["runtime"].str() == "worktree") {
            worktrees.insert("nodgate-" + run["id"].str());
        }
    }
    await([&] { return namesIn(home.paths().runs()) == folders; }, "orphan folders to go");
    await(
        [&] {
            std::set<std::string> found = namesIn(home.repo() / ".git/worktrees");
            // Nothing leads to an entry that is still empty, and `git worktree prune` takes it away.
            std::erase_if(found, [this](const std::string& entry) {
                return namesIn(home.repo() / ".git/worktrees" / entry).empty();
            });
            return found == worktrees;
        },
        "orphan worktrees to go");
}

} // namespace nodgate::test
