#include "runtimes/helper/agent.h"

#include "core/rpc/channel.h"
#include "runtimes/confine/landlock.h"
#include "runtimes/process/child.h"
#include "runtimes/process/tree.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace nodgate::helper {
namespace {

[[noreturn]] void becomeAgent(const Json& launch) {
    // A job of its own, so that Ctrl-C reaches the agent and not what holds the sandbox up.
    if (::setpgid(0, 0) != 0 || ::tcsetpgrp(STDIN_FILENO, ::getpid()) != 0) {
        throw systemError("cannot give the agent its terminal");
    }
    if (::chdir(launch["cwd"].str().c_str()) != 0) {
        throw systemError("cannot enter " + launch["cwd"].str());
    }
    if (const Json& files = launch["landlock"]; files.isObject()) {
        confine::restrictFiles(
            {files["list"].toStrings(), files["read"].toStrings(), files["write"].toStrings()});
    }
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    const std::string& program = launch["program"].str();
    ::execvpe(program.c_str(), runtime::execArray(launch["arguments"].toStrings()).data(),
              runtime::execArray(launch["environment"].toStrings()).data());
    throw cannotStart(systemError("cannot run " + program).what(),
                      "Check that it and its interpreter are executable. A sandbox holds /usr and the "
                      "repository's committed files; list other folders under files.read in the policy.");
}

/// Collects every child that has changed state; returns the agent's shell status once it has ended.
std::optional<int> reap(pid_t agent) {
    int status = 0;
    for (pid_t child = 0; (child = ::waitpid(-1, &status, WNOHANG | WUNTRACED)) > 0;) {
        if (child == agent && !WIFSTOPPED(status)) {
            return runtime::shellStatus(status);
        }
        // No shell stands above the agent to bring it back from Ctrl-Z. Pause uses SIGSTOP.
        if (child == agent && WSTOPSIG(status) == SIGTSTP) {
            ::kill(-agent, SIGCONT);
        }
    }
    return std::nullopt;
}

} // namespace

pid_t startAgent(const Json& launch) {
    sigset_t all;
    ::sigfillset(&all);
    ::sigprocmask(SIG_SETMASK, &all, nullptr);
    ::setsid(); // Fails only where this process leads a session already.
    if (::ioctl(STDIN_FILENO, TIOCSCTTY, 0) != 0 || ::dup2(STDOUT_FILENO, STDERR_FILENO) < 0) {
        throw systemError("cannot take the run's terminal");
    }
    auto [ours, theirs] = socketPair();
    const pid_t agent = ::fork();
    if (agent < 0) {
        throw systemError("cannot start the agent");
    }
    if (agent == 0) {
        try {
            becomeAgent(launch);
        } catch (const std::exception& error) {
            rpc::Channel(std::move(theirs)).send(rpc::errorToJson(error));
        }
        ::_exit(127);
    }
    theirs.reset();
    if (const auto failure = rpc::Channel(std::move(ours)).receive()) {
        throw rpc::errorFromJson(failure->head);
    }
    return agent;
}

int superviseAgent(pid_t agent, int daemonSocket) {
    sigset_t childSignal;
    ::sigemptyset(&childSignal);
    ::sigaddset(&childSignal, SIGCHLD);
    const Fd changes(::signalfd(-1, &childSignal, SFD_NONBLOCK));
    if (!changes) {
        throw systemError("cannot watch the agent");
    }
    std::array<pollfd, 2> watched{{{changes.get(), POLLIN, 0}, {daemonSocket, POLLIN, 0}}};
    std::optional<int> status;
    while (!(status = reap(agent)) && watched[1].revents == 0) {
        ::poll(watched.data(), watched.size(), -1);
        signalfd_siginfo ignored{};
        while (::read(changes.get(), &ignored, sizeof ignored) > 0) {
        }
    }
    killAll();
    return status.value_or(128 + SIGKILL);
}

void killAll() {
    // Where this is process 1 of a sandbox, the kernel does the same when it ends.
    constexpr int mostRounds = 200;
    for (int round = 0; ::getpid() != 1 && round < mostRounds; ++round) {
        pid_t child = 0;
        while ((child = ::waitpid(-1, nullptr, WNOHANG)) > 0) {
        }
        if (child < 0) {
            return;
        }
        runtime::killDescendants(::getpid());
        ::usleep(5000);
    }
}

} // namespace nodgate::helper
