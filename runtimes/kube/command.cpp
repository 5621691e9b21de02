#include "runtimes/kube/command.h"

#include "core/base/error.h"
#include "runtimes/process/child.h"

#include <fcntl.h>
#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <array>
#include <chrono>
#include <csignal>
#include <thread>

namespace nodgate::kube {
namespace {

std::pair<Fd, Fd> outputPipe() {
    auto ends = makePipe();
    setNonBlocking(ends.first.get());
    return ends;
}

/// Passes on one read, and closes the pipe at its end. False where nothing waited.
bool passOn(Fd& pipe, const Sink& sink) {
    std::array<char, 1 << 16> buffer{};
    const ssize_t count = pipe ? ::read(pipe.get(), buffer.data(), buffer.size()) : -1;
    if (count == 0) {
        pipe.reset();
    } else if (count > 0) {
        sink({buffer.data(), static_cast<std::size_t>(count)});
    }
    return count > 0;
}

} // namespace

int runCommand(const std::vector<std::string>& arguments, const Streams& streams) {
    using Clock = std::chrono::steady_clock;
    auto [output, outputEnd] = outputPipe();
    auto [errors, errorsEnd] = outputPipe();
    runtime::Child child(arguments, runtime::ownEnvironment(),
                         {streams.input, streams.output ? outputEnd.get() : STDOUT_FILENO, errorsEnd.get()},
                         runtime::Tie{.signal = SIGKILL, .sharesTerminal = true});
    outputEnd.reset();
    errorsEnd.reset();

    // The program's end counts, not that of its pipes: a credential plugin may leave a process on them.
    const Clock::time_point end = Clock::now() + std::chrono::seconds(streams.seconds);
    bool late = false;
    for (bool running = true; running && !late;) {
        std::array<pollfd, 3> watched{
            {{child.endedFd(), POLLIN, 0}, {output.get(), POLLIN, 0}, {errors.get(), POLLIN, 0}}};
        ::poll(watched.data(), watched.size(), streams.seconds > 0 ? 250 : -1);
        running = watched[0].revents == 0;
        while (passOn(output, streams.output) && !running) {
        }
        while (passOn(errors, streams.errors) && !running) {
        }
        late = running && streams.seconds > 0 && Clock::now() >= end;
    }
    return late ? overdue : child.wait();
}

Fd terminalOfInput() {
    Fd keyboard(::posix_openpt(O_RDWR | O_NOCTTY | O_CLOEXEC));
    const bool opened = keyboard && ::unlockpt(keyboard.get()) == 0;
    Fd terminal(opened ? ::open(::ptsname(keyboard.get()), O_RDWR | O_NOCTTY | O_CLOEXEC) : -1);
    termios settings{};
    if (!terminal || ::tcgetattr(terminal.get(), &settings) != 0) {
        throw systemError("cannot open a terminal");
    }
    ::cfmakeraw(&settings);
    ::tcsetattr(terminal.get(), TCSANOW, &settings);
    // It stays open to the process's end, since closing it would throw away what is still unread.
    std::thread([fd = keyboard.release()] {
        std::array<char, 4096> buffer{};
        try {
            for (ssize_t count = 0; (count = ::read(STDIN_FILENO, buffer.data(), buffer.size())) > 0;) {
                writeAll(fd, {buffer.data(), static_cast<std::size_t>(count)});
            }
            writeAll(fd, "\x04");
        } catch (const Error&) {
            // The command has ended.
        }
    }).detach();
    return terminal;
}

} // namespace nodgate::kube
