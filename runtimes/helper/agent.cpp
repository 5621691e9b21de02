#include "runtimes/helper/agent.h"

#include "core/rpc/channel.h"
#include "runtimes/confine/landlock.h"
#include "runtimes/helper/warden.h"
#include "runtimes/process/child.h"
#include "runtimes/process/tree.h"

#include <poll.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>

namespace nodgate::helper {
namespace {

void confineFiles(const Json& rules) {
    if (!rules.isObject() || (rules["optional"].boolean() && confine::landlockVersion() == 0)) {
        return;
    }
    confine::FileAccess access{rules["list"].toStrings(), rules["read"].toStrings(),
                               rules["write"].toStrings()};
    // Landlock can only allow, and what an image has at its top is known only here.
    if (const std::vector<std::string> spared = rules["write_all_but"].toStrings(); !spared.empty()) {
        for (const auto& entry : fs::directory_iterator("/")) {
            if (!entry.is_symlink() && std::ranges::count(spared, entry.path().string()) == 0) {
                access.write.push_back(entry.path());
            }
        }
    }
    confine::restrictFiles(access);
}

[[noreturn]] void becomeAgent(const Json& launch, const Fd& stdio, const Watch& watch, Fd& outcome) {
    // A job of its own, so that Ctrl-C reaches the agent and not what holds the sandbox up.
    if (::setpgid(0, 0) != 0 || ::tcsetpgrp(STDIN_FILENO, ::getpid()) != 0) {
        throw systemError("cannot give the agent its terminal");
    }
    ::prctl(PR_SET_PDEATHSIG, SIGKILL); // On the host, both helpers may be killed at once.
    if (::chdir(launch["cwd"].str().c_str()) != 0) {
        throw systemError("cannot enter " + launch["cwd"].str());
    }
    confineFiles(launch["landlock"]);
    if (stdio && (::dup2(stdio.get(), STDIN_FILENO) < 0 || ::dup2(stdio.get(), STDOUT_FILENO) < 0)) {
        throw systemError("cannot connect the server to its client");
    }
    watch.exposeChild(outcome);
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    const std::string& program = launch["program"].str();
    const std::vector<std::string> variables = launch["environment"].toStrings();
    std::vector<char*> environment = runtime::execArray(variables);
    environ = environment.data(); // So that a bare word is looked up on the agent's PATH.
    ::execvp(program.c_str(), runtime::execArray(launch["arguments"].toStrings()).data());
    environ = nullptr;
    throw cannotStart(systemError("cannot run " + program).what(), launch["remedy"].str());
}

void reportFailure(Fd outcome, const std::exception& error) {
    try {
        rpc::Channel(std::move(outcome)).send(rpc::errorToJson(error));
    } catch (const Error&) {
        // The gate held its start, and so nobody listens any more.
        ::dprintf(STDERR_FILENO, "nodgate: %s\n", error.what());
    }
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

void takeTerminal() {
    sigset_t all;
    ::sigfillset(&all);
    ::sigprocmask(SIG_SETMASK, &all, nullptr);
    ::setsid(); // Fails only where this process leads a session already.
    if (::ioctl(STDIN_FILENO, TIOCSCTTY, 0) != 0 || ::dup2(STDOUT_FILENO, STDERR_FILENO) < 0) {
        throw systemError("cannot take the run's terminal");
    }
}

pid_t startAgent(const Json& launch, Fd stdio, Watch& watch) {
    auto [ours, theirs] = socketPair();
    const pid_t agent = watch.forkFirst(launch["setup"].boolean());
    if (agent < 0) {
        throw systemError("cannot start the agent");
    }
    if (agent == 0) {
        try {
            becomeAgent(launch, stdio, watch, theirs);
        } catch (const std::exception& error) {
            reportFailure(std::move(theirs), error);
        }
        ::_exit(126);
    }
    theirs.reset();
    stdio.reset();
    if (const auto failure =
            watch.awaitFirst(ours) ? rpc::Channel(std::move(ours)).receive() : std::nullopt) {
        throw rpc::errorFromJson(failure->head);
    }
    return agent;
}

std::optional<int> superviseAgent(pid_t agent, int daemonSocket) {
    sigset_t childSignal;
    ::sigemptyset(&childSignal);
    ::sigaddset(&childSignal, SIGCHLD);
    ::sigaddset(&childSignal, SIGCONT);
    const Fd changes(::signalfd(-1, &childSignal, SFD_NONBLOCK));
    if (!changes) {
        throw systemError("cannot watch the agent");
    }
    std::array<pollfd, 2> watched{{{changes.get(), POLLIN, 0}, {daemonSocket, POLLIN, 0}}};
    std::optional<int> status;
    while (!(status = reap(agent)) && watched[1].revents == 0 && !wardenHasGone()) {
        ::poll(watched.data(), watched.size(), -1);
        signalfd_siginfo ignored{};
        while (::read(changes.get(), &ignored, sizeof ignored) > 0) {
        }
    }
    return status;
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
