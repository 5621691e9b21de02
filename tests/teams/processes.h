#pragma once

#include "tests/harness/home.h"

#include <csignal>

namespace nodgate::test {

/// Signals the daemon and waits until it no longer answers. It starts no other.
inline void killDaemon(const Home& home, int signal = SIGKILL) {
    const pid_t pid = home.daemon();
    ::kill(pid, signal);
    await(
        [&] {
            const Outcome status = home.nodgate({"daemon", "status", "--json"});
            return status.status != 0 || Json::parse(status.out)["pid"].integer() != pid;
        },
        "the daemon's end");
}

/// Kills the daemon and waits until the next one serves.
inline void replaceDaemon(const Home& home) {
    killDaemon(home);
    await([&] { return home.nodgate({"ls"}).status == 0; }, "a new daemon");
}

/// Consumes both outputs of a command until it has printed `text`.
inline void awaitPrinted(QProcess& process, const std::string& text) {
    std::string printed;
    await(
        [&] {
            process.waitForReadyRead(20);
            printed += (process.readAllStandardOutput() + process.readAllStandardError()).toStdString();
            return printed.find(text) != std::string::npos;
        },
        text);
}

} // namespace nodgate::test
