#include "runtimes/helper/hook.h"

#include "core/base/files.h"
#include "core/hooks/wire.h"
#include "core/rpc/channel.h"
#include "runtimes/helper/gate_port.h"

#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>

namespace nodgate::helper {
namespace {

void blockCall(int signal) {
    const std::string_view text = signal == SIGALRM
                                      ? "nodgate blocked this call: no answer came in time.\n"
                                      : "nodgate blocked this call: its hook was interrupted.\n";
    std::ignore = ::write(STDERR_FILENO, text.data(), text.size());
    ::_exit(hooks::blockStatus);
}

/// Some agents take a hook that died of a signal for one that had no objection.
void blockOnSignals() {
    for (const int signal : {SIGHUP, SIGINT, SIGQUIT, SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGUSR1,
                             SIGSEGV, SIGUSR2, SIGPIPE, SIGALRM, SIGTERM, SIGXCPU, SIGSYS}) {
        std::ignore = std::signal(signal, blockCall);
    }
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
}

std::string readCall() {
    std::string call;
    std::array<char, 65536> buffer{};
    while (const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size())) {
        if (count < 0) {
            throw systemError("cannot read the call");
        }
        call.append(buffer.data(), static_cast<std::size_t>(count));
        if (call.size() > hooks::maxInputBytes) {
            throw refused("it is past the limit of " + std::to_string(hooks::maxInputBytes >> 20) + " MiB",
                          "Do the work in smaller parts.");
        }
    }
    return call;
}

rpc::Message askGate(const Json& address, std::string_view call) {
    rpc::Channel gate{connectToGate(address)};
    std::string bytes(1, hooks::greeting);
    rpc::encode(bytes, Json::object({{"token", address["token"]}, {"roots", address["roots"]}}), call);
    writeAll(gate.fd(), bytes);
    std::optional<rpc::Message> answer = gate.receive();
    if (!answer) {
        throw refused("the run's gate gave no answer", "Try again.");
    }
    return std::move(*answer);
}

} // namespace

int runHook(const char* addressFile) {
    blockOnSignals();
    try {
        // From a file, since a repository's settings can change an agent's variables.
        const Json address = Json::parse(readFile(addressFile, 1 << 20));
        writeAll(STDERR_FILENO, address["unanswered"].str());
        ::alarm(static_cast<unsigned>(address["seconds"].integer()));
        const rpc::Message answer = askGate(address, readCall());
        const bool worded = answer.head["status"] == Json(0);
        writeAll(worded ? STDOUT_FILENO : STDERR_FILENO, answer.body);
        return worded ? 0 : hooks::blockStatus;
    } catch (const std::exception& error) {
        std::ignore = std::fprintf(stderr, "nodgate blocked this call: %s\n", describe(error).c_str());
        return hooks::blockStatus;
    }
}

} // namespace nodgate::helper
