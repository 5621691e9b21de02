#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/tls/authority.h"
#include "tests/bench/contenders.h"
#include "tests/bench_support/programs.h"

#include <poll.h>

#include <csignal>

namespace nodgate::bench {
namespace {

/// Another proxy, on a port of its own on 127.0.0.1.
class PeerProxy : public Contender {
public:
    using Contender::Contender;

    ~PeerProxy() override {
        // Killed outright, squid would leave its shared memory behind.
        if (m_process) {
            ::kill(m_process->pid(), SIGINT);
            endsWithin(5000);
        }
    }

    void start(const std::vector<std::string>& arguments, const fs::path& folder) {
        const runtime::ErrorCapture errors;
        m_process.emplace(arguments, environmentIn(folder), std::vector{-1, errors.fd(), errors.fd()});
        for (int tenths = 0; !accepts(); ++tenths) {
            if (endsWithin(100) || tenths == 10 * patienceSeconds) {
                throw refused(name() + " did not start: " + errors.text());
            }
        }
    }

    const std::uint16_t port = localserver::portOf(localserver::listenOnLoopback().get());
    std::string caPem;

private:
    Tally carry(const Load& load) override { return generate(load, Way(m_upstream.port(), port, caPem)); }
    std::vector<pid_t> processes() const override { return {m_process->pid()}; }

    bool endsWithin(int milliseconds) const {
        pollfd ended{m_process->endedFd(), POLLIN, 0};
        return ::poll(&ended, 1, milliseconds) > 0;
    }

    bool accepts() const {
        try {
            return static_cast<bool>(localserver::connectToLoopback(port));
        } catch (const Error&) {
            return false;
        }
    }

    std::optional<runtime::Child> m_process;
};

std::string lastWordOfFirstLine(const std::string& text) {
    return split(split(text, '\n').at(0), ' ').back();
}

} // namespace

std::unique_ptr<Contender> throughMitmproxy(Bench& bench, Upstream& upstream, bool streaming) {
    const std::string program = installed("mitmdump", "mitmproxy");
    static const std::string version = lastWordOfFirstLine(outputOf({program, "--version"}, bench.folder));
    bench.note("mitmproxy " + version + " runs with its defaults, quiet.");
    auto peer = std::make_unique<PeerProxy>("mitmproxy", upstream);
    const fs::path settings = bench.folder / "mitmproxy";
    std::vector<std::string> words{
        program,         "--quiet",
        "--listen-host", "127.0.0.1",
        "--listen-port", std::to_string(peer->port),
        "--set",         "confdir=" + settings.string(),
        "--set",         "ssl_verify_upstream_trusted_ca=" + upstream.caFile().string()};
    if (streaming) {
        words.insert(words.end(), {"--set", "stream_large_bodies=1"});
    }
    peer->start(words, bench.folder);
    peer->caPem = readFile(settings / "mitmproxy-ca-cert.pem", 1 << 20);
    return peer;
}

std::unique_ptr<Contender> throughSquid(Bench& bench, Upstream& upstream) {
    const std::string program = installed("squid", "squid-openssl");
    const std::string build = outputOf({program, "-v"}, bench.folder);
    if (build.find("--with-openssl") == std::string::npos) {
        throw Missing("squid-openssl");
    }
    bench.note("squid " + lastWordOfFirstLine(build) +
               " bumps with a P-256 key, and has no cache and no log.");
    auto peer = std::make_unique<PeerProxy>("squid", upstream);
    const tls::Authority authority;
    peer->caPem = authority.certificatePem();
    // Started by root, squid becomes another user before it reads these.
    const fs::path key = bench.folder / "squid.pem";
    const fs::path roots = bench.folder / "squid-roots.pem";
    fs::permissions(bench.folder, fs::perms::others_exec, fs::perm_options::add);
    writeFile(key, peer->caPem + authority.keyPem(), 0644);
    writeFile(roots, upstream.caPem(), 0644);
    const fs::path settings = bench.folder / "squid.conf";
    writeFile(
        settings,
        join({"http_port 127.0.0.1:" + std::to_string(peer->port) + " ssl-bump tls-cert=" + key.string(),
              "tls_outgoing_options default-ca=off cafile=" + roots.string(),
              "sslcrtd_program /usr/lib/squid/security_file_certgen", "acl upstream_host dst -n 127.0.0.1/32",
              "acl upstream_port port " + std::to_string(upstream.port()),
              "http_access allow upstream_host upstream_port", "http_access deny all",
              "acl first_step at_step SslBump1", "ssl_bump peek first_step", "ssl_bump bump all",
              "cache deny all", "cache_mem 0", "access_log none", "cache_log /dev/null",
              "netdb_filename none", "pid_filename none", "pinger_enable off", "visible_hostname bench",
              "shutdown_lifetime 0 seconds\n"},
             "\n"),
        0644);
    peer->start({program, "-N", "-d1", "-n", "bench" + randomHex(4), "-f", settings}, bench.folder);
    return peer;
}

} // namespace nodgate::bench
