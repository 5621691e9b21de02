#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/localserver/server.h"
#include "tests/bench/peers.h"

#include <sys/utsname.h>

#include <csignal>
#include <cstdio>
#include <fstream>

using namespace nodgate;
using namespace nodgate::bench;

namespace {

/// Under /var/tmp by default: /tmp is often in memory, where syncing a receipt would cost nothing.
class Scratch {
public:
    Scratch() {
        const std::string parent = environmentValue("TMPDIR");
        std::string name = fs::absolute(parent.empty() ? "/var/tmp" : parent) / "nodgate-bench-XXXXXX";
        if (::mkdtemp(name.data()) == nullptr) {
            throw systemError("cannot make " + name);
        }
        path = name;
        makePrivateDirectory(path / "home");
    }
    ~Scratch() {
        std::error_code ignored;
        fs::remove_all(path, ignored);
    }

    fs::path path;
};

volatile std::sig_atomic_t interrupted = 0;

/// Ctrl-C does not reach the proxies, so it takes effect between figures, where unwinding stops them.
Tally unlessInterrupted(const Tally& tally) {
    if (interrupted != 0) {
        throw refused("interrupted");
    }
    return tally;
}

Error usage() {
    return badInput("usage: nodgate-bench [--seconds N]", "N is how long each figure takes; 5 by default.");
}

int positive(const std::string& text) {
    const std::int64_t number = parseInteger(text).value_or(0);
    if (number < 1 || number > 65535) {
        throw usage();
    }
    return static_cast<int>(number);
}

std::string hardware() {
    std::string model = "unknown processor";
    std::ifstream processors("/proc/cpuinfo");
    for (std::string line; std::getline(processors, line);) {
        if (line.starts_with("model name")) {
            model = trimmed(line.substr(line.find(':') + 1));
        }
    }
    utsname system{};
    ::uname(&system);
    return std::to_string(std::thread::hardware_concurrency()) + " cores of " + model + ", Linux " +
           system.release;
}

void compare(int seconds) {
#ifndef __OPTIMIZE__
    std::puts("This build is not optimised, so its figures say little.\n");
#endif
    for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
        std::signal(number, [](int) { interrupted = 1; });
    }
    const Scratch scratch;
    const localserver::Server upstream(
        [](const auto& request, auto& responder) { responder.reply(200, bodyFor(request.target)); },
        {.tlsHosts = {"127.0.0.1"}, .record = false});
    const fs::path upstreamCa = scratch.path / "upstream.pem";
    writeFile(upstreamCa, upstream.caPem());
    const Mitmproxy mitmproxy(scratch.path, upstreamCa);
    Nodgate product(scratch.path, upstreamCa, upstream.port());

    std::printf("HTTPS requests a second: 256-byte replies, keep-alive, %d s a figure\n\n", seconds);
    std::puts("| connections | direct | mitmproxy | nodgate | nodgate / mitmproxy | receipts checked |");
    std::puts("|---|---|---|---|---|---|");
    for (const int connections : {64, 1}) {
        const Load load{upstream.port(), connections, seconds};
        const Tally direct = unlessInterrupted(generate(load, {.caPem = upstream.caPem()}));
        const Tally peer = unlessInterrupted(mitmproxy.measure(load));
        const Tally ours = unlessInterrupted(product.measure(load));
        std::printf("| %d | %.0f | %.0f | %.0f | %.1f× | %s |\n", connections, direct.perSecond,
                    peer.perSecond, ours.perSecond, ours.perSecond / peer.perSecond,
                    std::to_string(ours.requests).c_str());
        std::fflush(stdout);
    }
    std::printf("\nmitmproxy %s, nodgate %s with its database in %s; %s\n",
                Mitmproxy::version(scratch.path).c_str(), NODGATE_VERSION, scratch.path.parent_path().c_str(),
                hardware().c_str());
}

/// `load PORT CONNECTIONS SECONDS` is the part that runs inside the sandbox.
void runAsAgent(const std::vector<std::string>& words) {
    const Load load{static_cast<std::uint16_t>(positive(words[1])), positive(words[2]), positive(words[3])};
    const Tally tally = generate(load, Way::fromEnvironment());
    std::puts(Json::object({{"requests", tally.requests}, {"per_second", tally.perSecond}}).dump().c_str());
}

} // namespace

int main(int argc, char** argv) {
    const std::vector<std::string> words(argv + 1, argv + argc);
    try {
        if (words.empty() || (words.size() == 2 && words[0] == "--seconds")) {
            compare(words.empty() ? Load().seconds : positive(words[1]));
        } else if (words.size() == 4 && words[0] == "load") {
            runAsAgent(words);
        } else {
            throw usage();
        }
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "nodgate-bench: %s\n", describe(error).c_str());
        return static_cast<int>(asError(error).kind());
    }
}
