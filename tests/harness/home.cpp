#include "tests/harness/home.h"

#include "core/base/text.h"

#include <QDeadlineTimer>

#include <fstream>

namespace nodgate::test {
namespace {

std::unique_ptr<OrdinaryUser> becomePodmanUser() {
    Podman::rootless();
    return std::make_unique<OrdinaryUser>();
}

} // namespace

void await(const std::function<bool()>& condition, const std::string& what) {
    for (const QDeadlineTimer deadline(patienceMs); !condition(); QTest::qWait(30)) {
        if (deadline.hasExpired()) {
            throw refused("gave up waiting for " + what);
        }
    }
}

void serve(const localserver::Request& /*request*/, localserver::Responder& responder) {
    responder.reply(200, "served\n");
}

Home::Home(bool containers)
    : m_program(containers ? sharedPrograms() / "nodgate" : program("nodgate")),
      m_user(containers ? becomePodmanUser() : nullptr) {
    environment = {{"HOME", path() / "home"}, {"NODGATE_HOME", path() / "state"}};
    if (containers) {
        environment.insert(Podman::rootless().environment().begin(), Podman::rootless().environment().end());
        environment["LD_LIBRARY_PATH"] = sharedPrograms().parent_path() / "lib";
    }
    fs::create_directories(path() / "home");
    write("project/README.md", "# Project\n");
    git(repo(), {"init"});
    git(repo(), {"add", "."});
    git(repo(), {"commit", "-m", "Start"});
}

Home::~Home() {
    nodgate({"daemon", "stop"});
}

fs::path Home::write(const fs::path& name, std::string_view content, unsigned mode) const {
    return m_folder.write(name, content, mode);
}

void Home::commit(const std::string& name, std::string_view content, unsigned mode) const {
    write("project/" + name, content, mode);
    git(repo(), {"add", name});
    git(repo(), {"commit", "-m", "Write " + name});
}

Command Home::command(const std::vector<std::string>& arguments) const {
    Command command{.arguments = {m_program}, .environment = environment, .directory = repo()};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    if (equipForRow != nullptr) {
        equipForRow(command.environment);
    }
    return command;
}

Outcome Home::nodgate(const std::vector<std::string>& arguments, const std::string& input) const {
    Command whole = command(arguments);
    whole.input = input;
    return execute(whole);
}

std::string Home::output(const std::vector<std::string>& arguments) const {
    const Outcome outcome = nodgate(arguments);
    if (outcome.status != 0) {
        throw refused("nodgate " + join(arguments, " ") + " gave " + std::to_string(outcome.status) + ": " +
                      outcome.err);
    }
    return outcome.out;
}

Outcome Home::run(const std::string& script, std::vector<std::string> options) const {
    options.insert(options.begin(), "run");
    options.insert(options.end(), {"--", "sh", "-c", script});
    return nodgate(options);
}

std::string Home::start(const std::string& script, std::vector<std::string> options) const {
    options.insert(options.begin(), {"run", "--detach"});
    options.insert(options.end(), {"--", "sh", "-c", script});
    return std::string(trimmed(output(options)));
}

Json Home::show(const std::string& run) const {
    return Json::parse(output({"show", run, "--json"}));
}

std::string Home::lastRun() const {
    const Json runs = Json::parse(output({"ls", "--json"}));
    return runs.items().empty() ? "" : runs.items().back()["id"].str();
}

std::vector<Json> Home::events(const std::string& run, std::string_view kind) const {
    std::vector<Json> chosen;
    for (const std::string& line : split(trimmed(output({"events", run, "--json"})), '\n')) {
        if (Json event = Json::parse(line); kind.empty() || event["kind"].str() == kind) {
            chosen.push_back(std::move(event));
        }
    }
    return chosen;
}

Json Home::approvals() const {
    return Json::parse(output({"approvals", "--json"}));
}

pid_t Home::daemon() const {
    const std::int64_t pid = Json::parse(output({"daemon", "status", "--json"}))["pid"].integer();
    return pid > 1 ? static_cast<pid_t>(pid) : throw refused("the daemon names no process");
}

pid_t Home::worker(const std::string& name) const {
    const std::string wanted = std::to_string(daemon());
    for (const auto& entry : fs::directory_iterator("/proc")) {
        std::string pid, program, state, parent;
        std::ifstream(entry.path() / "stat") >> pid >> program >> state >> parent;
        if (parent == wanted && program == "(" + name + ")") {
            return std::stoi(pid);
        }
    }
    throw refused("the daemon has no " + name);
}

Json Home::awaitApproval(std::int64_t sharedBy) const {
    Json waiting;
    await(
        [&] {
            waiting = approvals();
            return !waiting.items().empty() && waiting.items().front()["count"].integer() == sharedBy;
        },
        "an approval");
    return waiting.items().front();
}

void Home::awaitOutput(const std::string& run, std::string_view text) const {
    std::string transcript;
    try {
        await(
            [&] {
                transcript = output({"transcript", run});
                return transcript.find(text) != std::string::npos;
            },
            std::string(text));
    } catch (const Error& error) {
        throw refused(error.what() + (" in: " + transcript));
    }
}

void Home::awaitActivity(const std::string& run, const std::string& wanted) const {
    await([&] { return show(run)["activity"] == Json(wanted); }, "the activity " + wanted);
}

fs::path Home::policy(const std::map<std::string, const localserver::Server*>& routes, const std::string& top,
                      const std::string& network) const {
    std::string roots;
    std::string text =
        "version: 1\n" + top + "\nnetwork:\n" + network + "\n  trust: [roots.pem]\n  resolve:\n";
    for (const auto& [host, server] : routes) {
        text += "    \"" + host + ":443\": \"127.0.0.1:" + std::to_string(server->port()) + "\"\n";
        roots += server->caPem();
    }
    write("roots.pem", roots);
    return write("policy.yaml", text);
}

} // namespace nodgate::test
