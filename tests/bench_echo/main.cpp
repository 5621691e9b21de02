// Keystroke echo through `nodgate attach`: on a sandbox run beside tmux, and on a remote run beside `ssh -t`.
// nodgate-bench-echo [--json] [KEYS]. The four take turns, so each gets a key about every 50 ms and all see
// the same machine. --json prints [{case, peer, target, ratio, median_us, p99_us, peer_median_us,
// peer_p99_us}].

#include "core/base/text.h"
#include "tests/bench_echo/typist.h"
#include "tests/harness/home.h"
#include "tests/harness/sshd.h"

#include <QCoreApplication>

#include <cstdio>

using namespace nodgate;
using bench::Typist;

namespace {

Json echoRow(const char* name, const Typist& ours, const char* peerName, const Typist& peer, double target) {
    return Json::object(
        {{"case", name},
         {"peer", peerName},
         {"target", target},
         {"ratio", static_cast<double>(ours.percentile(50)) / static_cast<double>(peer.percentile(50))},
         {"median_us", ours.percentile(50)},
         {"p99_us", ours.percentile(99)},
         {"peer_median_us", peer.percentile(50)},
         {"peer_p99_us", peer.percentile(99)}});
}

Json measureEcho(std::int64_t keys) {
    const std::string tmux = runtime::findOnPath("tmux", environmentValue("PATH"));
    if (tmux.empty()) {
        throw refused("tmux is not on PATH", "Run installers/packages.sh bench.");
    }
    const test::Sshd sshd;
    test::Home home;
    home.environment.insert({{"PATH", sshd.searchPath()}, {"TERM", "xterm-256color"}, {"SHELL", "/bin/sh"}});
    const auto attach = [&home](const std::vector<std::string>& options) {
        return home.command({"attach", home.start(Typist::echoScript, options)}).arguments;
    };
    const std::string socket = home.path() / "tmux";
    const std::shared_ptr<void> endTmux(nullptr, [&](void*) {
        test::execute({{tmux, "-S", socket, "kill-server"}});
    });

    Typist sandbox(attach({}), home.environment);
    Typist multiplexer({tmux, "-S", socket, "-f", home.write("tmux.conf", "set -g status off\n"),
                        "new-session", Typist::echoScript},
                       home.environment);
    Typist remote(attach({"--runtime", "remote", "--remote", test::Sshd::target}), home.environment);
    Typist ssh({sshd.path() / "bin/ssh", "-t", "far", Typist::echoScript}, home.environment);

    constexpr int warmUpKeys = 20;
    for (std::int64_t key = -warmUpKeys; key < keys; ++key) {
        for (Typist* typist : {&sandbox, &multiplexer, &remote, &ssh}) {
            if (key == 0) {
                typist->reset();
            }
            typist->typeKey();
            std::this_thread::sleep_for(std::chrono::milliseconds(12));
        }
    }
    return Json::array(
        {echoRow("sandbox", sandbox, "tmux", multiplexer, 1.5), echoRow("remote", remote, "ssh -t", ssh, 2)});
}

void printEcho(const Json& rows) {
    for (const Json& row : rows.items()) {
        const char* const line = "%-8s median %6.0f µs, 99th percentile %6.0f µs\n";
        std::printf(line, row["case"].str().c_str(), row["median_us"].number(), row["p99_us"].number());
        std::printf(line, row["peer"].str().c_str(), row["peer_median_us"].number(),
                    row["peer_p99_us"].number());
        std::printf("ratio of medians %.2f, target %.1f\n\n", row["ratio"].number(), row["target"].number());
    }
}

} // namespace

int main(int argc, char** argv) {
    const QCoreApplication application(argc, argv);
    std::vector<std::string> words(argv + 1, argv + argc);
    const bool json = std::erase(words, "--json") > 0;
    const std::int64_t keys = words.empty() ? 500 : parseInteger(words.front()).value_or(0);
    if (keys < 1 || words.size() > 1) {
        std::fputs("usage: nodgate-bench-echo [--json] [KEYS]\n", stderr);
        return 2;
    }
    // Not in /tmp, which is often in memory, where storing the transcript would cost nothing.
    qputenv("TMPDIR", "/var/tmp");
    try {
        const Json rows = measureEcho(keys);
        json ? static_cast<void>(std::puts(rows.dump().c_str())) : printEcho(rows);
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", describe(error).c_str());
        return 1;
    }
}
