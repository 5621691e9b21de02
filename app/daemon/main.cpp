// nodgate-daemon DATA_DIR CONFIG_DIR. Clients start it, and read on descriptor 3 how that went.

#include "app/daemon/server.h"
#include "core/base/programs.h"
#include "core/storage/privacy.h"
#include "core/store/damage.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/prctl.h>
#include <sys/signalfd.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdio>

namespace nodgate::server {
namespace {

/// The daemon holds the signing key and every run's secrets.
void harden() {
    ::prctl(PR_SET_DUMPABLE, 0);
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGXFSZ, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL);
    raiseDescriptorLimit(65536);
}

/// Blocks the signals that end the daemon, before any thread exists, and returns where they arrive.
Fd takeEndingSignals() {
    sigset_t signals;
    ::sigemptyset(&signals);
    for (const int signal : {SIGTERM, SIGINT, SIGHUP}) {
        ::sigaddset(&signals, signal);
    }
    ::sigprocmask(SIG_BLOCK, &signals, nullptr);
    return Fd(::signalfd(-1, &signals, SFD_CLOEXEC));
}

/// No descriptor where another daemon holds the lock.
Fd takeLock(const Paths& paths) {
    Fd lock(::open(paths.lock().c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
    if (!lock || (::flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno != EWOULDBLOCK)) {
        throw systemError("cannot lock " + paths.lock().string());
    }
    return ::flock(lock.get(), LOCK_EX | LOCK_NB) == 0 ? std::move(lock) : Fd();
}

void logToFile(const Paths& paths) {
    constexpr std::uintmax_t largestLog = 1 << 20;
    std::error_code ignored;
    const int mode = fs::file_size(paths.log(), ignored) > largestLog ? O_TRUNC : 0;
    const Fd log(::open(paths.log().c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | mode, 0600));
    if (!log || ::dup2(log.get(), STDERR_FILENO) < 0 || ::chdir("/") != 0) {
        throw systemError("cannot write " + paths.log().string());
    }
}

class Daemon {
public:
    Daemon(const Paths& paths, Fd lock, Fd signals)
        : m_lock(std::move(lock)), m_signals(std::move(signals)), m_server(paths),
          m_signalled(m_signals.get(), loop::Watch::Until::Readable, [this] {
              m_signalled.setEnabled(false);
              m_server.shutDown("signal", [] {});
          }) {}

private:
    Fd m_lock;
    Fd m_signals;
    Server m_server;
    loop::Watch m_signalled;
};

std::shared_ptr<void> start(const Paths& paths, Fd signals) {
    rpc::Channel starter{Fd(rpc::inheritedChannel)};
    std::shared_ptr<Daemon> daemon;
    Json report = Json::object();
    try {
        const std::vector<std::string> closed = storage::makeStatePrivate(paths);
        if (Fd lock = takeLock(paths)) {
            logToFile(paths);
            std::ranges::for_each(closed, loop::log);
            holdPrograms(paths.data / "programs");
            std::error_code missing;
            store::refuseSilentLoss(paths.database(), !fs::is_empty(paths.runs(), missing) && !missing);
            daemon = std::make_shared<Daemon>(paths, std::move(lock), std::move(signals));
        } else {
            report.set("busy", true);
        }
    } catch (const std::exception& error) {
        report.set("error", rpc::errorToJson(error));
    }
    try {
        starter.send(report);
    } catch (const Error& error) {
        loop::log(describe(error));
    }
    return daemon;
}

} // namespace
} // namespace nodgate::server

int main(int argc, char** argv) {
    using namespace nodgate;
    if (argc != 3 || ::fcntl(rpc::inheritedChannel, F_SETFD, FD_CLOEXEC) != 0) {
        std::fputs("nodgate-daemon starts by itself when needed; `nodgate daemon start` starts it now.\n",
                   stderr);
        return 2;
    }
    server::harden();
    Fd signals = server::takeEndingSignals();
    const Paths paths{argv[1], argv[2]};
    return loop::run([&] { return server::start(paths, std::move(signals)); });
}
