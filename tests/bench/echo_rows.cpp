// A key's way to a program and back: through `nodgate attach` beside tmux, and to a remote run beside ssh.

#include "core/base/paths.h"
#include "core/localserver/wire.h"
#include "tests/bench/rows.h"
#include "tests/bench/terminal.h"
#include "tests/bench_support/machine.h"
#include "tests/bench_support/programs.h"

#include <thread>

namespace nodgate::bench {
namespace {

/// A real OpenSSH server on 127.0.0.1, with keys and settings of its own. Throws Missing.
class LoopbackSshd {
public:
    LoopbackSshd() {
        installed("sshd", "openssh-server");
        const std::uint16_t port = localserver::portOf(localserver::listenOnLoopback().get());
        runToEnd({NODGATE_SOURCE_DIR "/tests/harness/sshd.sh", m_folder.path, std::to_string(port)},
                 m_folder.path / "client");
        m_server.emplace(std::vector<std::string>{m_folder.path / "sshd", "-D"},
                         environmentIn(m_folder.path / "client"), std::vector{-1, -1, -1});
        for (int tries = 0;; ++tries) {
            try {
                localserver::connectToLoopback(port);
                return;
            } catch (const Error&) {
                if (tries == 1000) {
                    throw;
                }
                std::this_thread::sleep_for(std::chrono::milliseconds(10));
            }
        }
    }

    /// An `ssh` that knows this server and no other.
    fs::path client() const { return m_folder.path / "bin/ssh"; }

private:
    Scratch m_folder;
    std::optional<runtime::Child> m_server;
};

/// The two take turns, and each types as fast as a key repeats.
Row echoRow(const Bench& bench, const std::string& work, Typist& ours, const std::string& name, Typist& peer,
            double target) {
    for (const double end = nowMicroseconds() + bench.seconds * 0.5e6; nowMicroseconds() < end;) {
        for (Typist* typist : {&ours, &peer}) {
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
            typist->typeKey();
        }
    }
    const double ratio = median(ours.microseconds) / median(peer.microseconds);
    return {.work = work,
            .ours = ours.summary(),
            .peers = name + ": " + peer.summary(),
            .ratio = times(ratio) + " its median",
            .target = "within " + figure(target, 1) + "×",
            .holds = ratio <= target};
}

const Group echoRows("echo", 80, [](Bench& bench) {
    const Tmux tmux(bench.folder);
    const Nodgate product(bench.folder);
    const runtime::Environment environment = environmentIn(bench.folder);
    Typist ours({siblingProgram("nodgate"), "attach", product.start({"--", "sh", "-c", Typist::echoScript})},
                environment);
    Typist peer(tmux.command({"new-session", Typist::echoScript}), environment);
    bench.add(echoRow(bench, "keystroke echo through `attach`", ours, "tmux", peer, 1.5));
});

const Group remoteEchoRows("remote-echo", 85, [](Bench& bench) {
    const LoopbackSshd far;
    const Nodgate product(bench.folder);
    const runtime::Environment environment = environmentIn(bench.folder);
    const std::string run =
        product.start({"--runtime", "remote", "--remote", "ssh://far", "--", "sh", "-c", Typist::echoScript},
                      {{"PATH", far.client().parent_path().string() + ":" + environment.at("PATH")}});
    Typist ours({siblingProgram("nodgate"), "attach", run}, environment);
    Typist peer({far.client(), "-t", "far", Typist::echoScript}, environment);
    bench.add(echoRow(bench, "the same on a remote run, over ssh to 127.0.0.1", ours, "`ssh -t`", peer, 2));
});

} // namespace
} // namespace nodgate::bench
