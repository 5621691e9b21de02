#pragma once

#include "core/base/text.h"
#include "tests/harness/home.h"
#include "tests/harness/sshd.h"

#include <csignal>
#include <fstream>
#include <sstream>

namespace nodgate::test {

/// The options that place a run on an Sshd, and then `more`.
inline std::vector<std::string> overSsh(std::vector<std::string> more = {}) {
    more.insert(more.begin(), {"--runtime", "remote", "--remote", Sshd::target});
    return more;
}

inline void awaitNothingLeft(const Sshd& sshd) {
    await([&sshd] { return sshd.runFolders().empty(); }, "the far folders to go");
    await([&sshd] { return sshd.processes().empty(); }, "the far processes to end");
}

/// The far path of a file that the agent has made; empty until then.
inline fs::path farFile(const Sshd& sshd, const std::string& name) {
    return trimmed(execute({{"find", sshd.home(), "-name", name}}).out);
}

/// Kills the daemon, and waits for the next one to seal `run`.
inline void killDaemonUnder(const Home& home, const std::string& run) {
    ::kill(home.daemon(), SIGKILL);
    await([&] { return home.nodgate({"wait", run}).status == 137; }, "the next daemon's seal");
}

/// Empty where it cannot be read.
inline std::string contentOf(const fs::path& file) {
    std::ostringstream text;
    text << std::ifstream(file).rdbuf();
    return text.str();
}

/// The far files that hold `text`, and those far processes, with all they started, that were given it.
inline std::string farPlacesHolding(const Sshd& sshd, const std::string& text) {
    std::string places = execute({{"grep", "-rlsF", "-D", "skip", text, sshd.home()}}).out;
    std::vector<pid_t> processes = sshd.processes();
    for (std::size_t next = 0; next < processes.size(); ++next) {
        const fs::path folder = fs::path("/proc") / std::to_string(processes[next]);
        if ((contentOf(folder / "environ") + contentOf(folder / "cmdline")).find(text) != std::string::npos) {
            places += folder.string() + "\n";
        }
        std::istringstream children(contentOf(folder / "task" / folder.filename() / "children"));
        for (pid_t child = 0; children >> child;) {
            processes.push_back(child);
        }
    }
    return places;
}

} // namespace nodgate::test
