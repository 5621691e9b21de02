#include "tests/bench_support/programs.h"

#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/base/text.h"

#include <fcntl.h>

#include <csignal>

namespace nodgate::bench {
namespace {

constexpr std::size_t outputLimit = 64 << 20;
volatile std::sig_atomic_t interrupted = 0;

} // namespace

void noticeInterruptions() {
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        std::signal(number, [](int) { interrupted = 1; });
    }
}

void stopIfInterrupted() {
    if (interrupted != 0) {
        throw refused("interrupted");
    }
}

std::string installed(const std::string& program, const std::string& package) {
    const fs::path path = runtime::findOnPath(program, environmentValue("PATH") + ":/usr/sbin");
    if (path.empty()) {
        throw Missing(package);
    }
    return path;
}

runtime::Environment environmentIn(const fs::path& folder) {
    makePrivateDirectory(folder / "home");
    return {
        {"PATH", environmentValue("PATH")}, {"HOME", folder / "home"}, {"NODGATE_HOME", folder / "state"}};
}

fs::path runToEnd(const std::vector<std::string>& arguments, const fs::path& folder,
                  const runtime::Environment& more) {
    runtime::Environment environment = more;
    environment.merge(environmentIn(folder));
    fs::path output = folder / "output";
    const Fd file(::open(output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    const runtime::ErrorCapture errors;
    if (runtime::Child(arguments, environment, {-1, file.get(), errors.fd()}).wait() != 0) {
        throw refused(join(arguments, " ") + " failed: " + errors.text() +
                      elided(readFile(output, outputLimit), 2000));
    }
    return output;
}

std::string outputOf(const std::vector<std::string>& arguments, const fs::path& folder) {
    return readFile(runToEnd(arguments, folder), outputLimit);
}

Nodgate::Nodgate(fs::path folder) : m_folder(std::move(folder)) {
    runToEnd({installed("git", "git"), "init", "--quiet", repository()}, m_folder);
}

Nodgate::~Nodgate() {
    try {
        runToEnd({siblingProgram("nodgate"), "daemon", "stop"}, m_folder);
    } catch (const Error& error) {
        std::fprintf(stderr, "%s\n", describe(error).c_str());
    }
}

fs::path Nodgate::command(std::vector<std::string> arguments, const runtime::Environment& more) const {
    stopIfInterrupted();
    arguments.insert(arguments.begin(), siblingProgram("nodgate"));
    return runToEnd(arguments, m_folder, more);
}

std::string Nodgate::start(std::vector<std::string> arguments, const runtime::Environment& more) const {
    arguments.insert(arguments.begin(), {"run", "--detach", "--repo", repository()});
    return std::string(trimmed(readFile(command(std::move(arguments), more), outputLimit)));
}

pid_t Nodgate::daemon() const {
    command({"ls", "--json"});
    const Json status = Json::parse(readFile(command({"daemon", "status", "--json"}), outputLimit));
    return static_cast<pid_t>(status["pid"].integer());
}

} // namespace nodgate::bench
