#include "tests/bench/peers.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/localserver/wire.h"

#include <fcntl.h>
#include <poll.h>

#include <fstream>
#include <unordered_set>

namespace nodgate::bench {
namespace {

constexpr std::size_t smallFile = 1 << 20;

/// None of the user's settings, keys or proxies.
runtime::Environment environmentIn(const fs::path& folder) {
    return {
        {"PATH", environmentValue("PATH")}, {"HOME", folder / "home"}, {"NODGATE_HOME", folder / "state"}};
}

std::string installed(const std::string& program, const std::string& package) {
    const fs::path path = runtime::findOnPath(program, environmentValue("PATH"));
    if (path.empty()) {
        throw refused(program + " is not installed", "Install the package " + package + ".");
    }
    return path;
}

fs::path runToEnd(const std::vector<std::string>& arguments, const fs::path& folder) {
    fs::path output = folder / "output";
    const Fd file(::open(output.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0600));
    const runtime::ErrorCapture errors;
    if (runtime::Child(arguments, environmentIn(folder), {-1, file.get(), errors.fd()}).wait() != 0) {
        throw refused(join(arguments, " ") + " failed: " + errors.text() + readFile(output, smallFile));
    }
    return output;
}

bool accepts(std::uint16_t port) {
    try {
        return static_cast<bool>(localserver::connectToLoopback(port));
    } catch (const Error&) {
        return false;
    }
}

} // namespace

Mitmproxy::Mitmproxy(const fs::path& folder, const fs::path& upstreamCa) {
    m_way.proxyPort = localserver::portOf(localserver::listenOnLoopback().get());
    const fs::path settings = folder / "mitmproxy";
    const runtime::ErrorCapture errors;
    m_process.emplace(std::vector<std::string>{installed("mitmdump", "mitmproxy"), "--quiet", "--listen-host",
                                               "127.0.0.1", "--listen-port", std::to_string(m_way.proxyPort),
                                               "--set", "confdir=" + settings.string(), "--set",
                                               "ssl_verify_upstream_trusted_ca=" + upstreamCa.string()},
                      environmentIn(folder), std::vector{-1, errors.fd(), errors.fd()});
    for (int tenths = 0; !accepts(m_way.proxyPort); ++tenths) {
        pollfd ended{m_process->endedFd(), POLLIN, 0};
        if (::poll(&ended, 1, 100) > 0 || tenths == 600) {
            throw refused("mitmdump did not start: " + errors.text());
        }
    }
    m_way.caPem = readFile(settings / "mitmproxy-ca-cert.pem", smallFile);
}

std::string Mitmproxy::version(const fs::path& folder) {
    const std::string text =
        readFile(runToEnd({installed("mitmdump", "mitmproxy"), "--version"}, folder), smallFile);
    return split(split(text, '\n').at(0), ' ').back();
}

Nodgate::Nodgate(fs::path folder, const fs::path& upstreamCa, std::uint16_t upstreamPort)
    : m_folder(std::move(folder)) {
    runToEnd({installed("git", "git"), "init", "--quiet", m_folder / "repository"}, m_folder);
    const Json rule =
        Json::object({{"host", "127.0.0.1"}, {"ports", Json::array({upstreamPort})}, {"verdict", "allow"}});
    const Json network = Json::object(
        {{"default", "deny"}, {"rules", Json::array({rule})}, {"trust", Json::array({upstreamCa.string()})}});
    writeFile(m_folder / "policy.yaml", "version: 1\nnetwork: " + network.dump() + "\n");
}

Nodgate::~Nodgate() {
    try {
        command({"daemon", "stop"});
    } catch (const Error& error) {
        std::fprintf(stderr, "%s\n", describe(error).c_str());
    }
}

fs::path Nodgate::command(std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), siblingProgram("nodgate"));
    return runToEnd(arguments, m_folder);
}

Tally Nodgate::measure(const Load& load) {
    const std::string run = "bench-" + std::to_string(++m_runs);
    const fs::path output =
        command({"run", "--name", run, "--repo", m_folder / "repository", "--policy",
                 m_folder / "policy.yaml", "--", siblingProgram("nodgate-bench"), "load",
                 std::to_string(load.port), std::to_string(load.connections), std::to_string(load.seconds)});
    const Json reported = Json::parse(readFile(output, smallFile));
    const Tally tally{reported["requests"].integer(), reported["per_second"].number()};
    checkReceipts(run, load, tally.requests);
    return tally;
}

void Nodgate::checkReceipts(const std::string& run, const Load& load, std::int64_t requests) const {
    std::unordered_set<std::string> allowed;
    std::ifstream events(command({"events", run, "--json"}));
    for (std::string line; std::getline(events, line);) {
        const Json receipt = Json::parse(line);
        if (receipt["kind"].str() == "http" && receipt["verdict"].str() == "allow") {
            allowed.insert(receipt["detail"]["url"].str());
        }
    }
    const std::string origin = "https://127.0.0.1:" + std::to_string(load.port);
    for (std::int64_t number = 0; number < requests; ++number) {
        if (!allowed.contains(origin + targetOf(number))) {
            throw refused("the request for " + targetOf(number) + " has no receipt");
        }
    }
}

} // namespace nodgate::bench
