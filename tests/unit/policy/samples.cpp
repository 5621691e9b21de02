#include "tests/unit/policy/samples.h"

#include "core/base/text.h"

#define ZLIB_CONST
#include <zlib.h>

namespace nodgate::test {

const std::string fullPolicy = R"(version: 1
extends: balanced              # optional
network:
  default: ask
  rules:
    - {host: api.github.com, ports: [443], methods: [GET], paths: ["/repos/**"], verdict: allow}
    - {host: "*.example.net", verdict: deny}
  resolve:
    "api.test:443": "127.0.0.1:8443"
  trust: [certs/company-ca.pem]
commands:
  default: allow
  rules: [{match: git push, verdict: ask}]
tools:
  default: allow
  rules: [{tool: "delete_*", verdict: deny}]
sql:
  default: ask
  rules: [{statements: [select], verdict: allow}, {statements: [drop], verdict: deny}]
files: {read: [], write: [], hide: [".env", "secrets/**"]}
secrets:
  - {env: GITHUB_TOKEN, hosts: [api.github.com]}
inspect: {secrets: deny, injection: warn}
approvals: {timeout: 300}
)";

const std::string fullPolicyShown = R"(version: 1
network:
  default: ask
  rules:
    - {host: "api.github.com", ports: [443], methods: ["GET"], paths: ["/repos/**"], verdict: allow}
    - {host: "*.example.net", verdict: deny}
  resolve:
    "api.test:443": "127.0.0.1:8443"
  trust: ["/none/certs/company-ca.pem"]
commands:
  default: allow
  rules:
    - {match: "git push", verdict: ask}
tools:
  default: allow
  rules:
    - {tool: "delete_*", verdict: deny}
sql:
  default: ask
  rules:
    - {statements: ["select"], verdict: allow}
    - {statements: ["drop"], verdict: deny}
files:
  hide: [".env", "secrets/**"]
secrets:
  - {env: "GITHUB_TOKEN", hosts: ["api.github.com"]}
inspect:
  secrets: "deny"
  injection: "warn"
approvals:
  timeout: 300
)";

const std::string firewallPolicy = R"(version: 1
mode: audit
network:
  default: deny
  rules:
    - {host: "a.test", programs: ["/usr/bin/git"], git: ["push"], refs: ["refs/heads/x"], verdict: allow}
    - {host: "a.test", graphql: ["query"], operations: ["Get*"], fields: ["viewer"], verdict: allow}
    - {host: "a.test", query: {"a": ["1", "2"], "b": ["*"]}, verdict: ask}
    - {host: "db.test", ports: [5433], protocol: postgres, verdict: allow}
  limits:
    - {host: "*", per: run, bytes_sent: 0, bytes_received: 1024}
    - {host: "*.test", requests_per_minute: 60}
  providers: ["llm.test"]
  upstream_proxy: "http://proxy.test:3128"
  no_proxy: ["*.corp.test"]
tools:
  rules:
    - {server: "files", tool: "*", arguments: {"path": ["/work/**"]}, verdict: allow}
inspect:
  entropy: "warn"
  tools: "ask"
  exempt:
    - {hosts: ["a.test"], findings: ["aws-*"]}
  canaries: ["DEPLOY_KEY"]
threat:
  narrow: 5
  pause: "off"
approvals:
  timeout: 300
)";

std::string fakeKey() {
    return std::string("AKIA") + "Q7ZP4M2XW5RT3LKD";
}

std::string gzipped(std::string_view bytes) {
    constexpr int gzipWindow = 16 + MAX_WBITS;
    z_stream stream{};
    deflateInit2(&stream, Z_BEST_SPEED, Z_DEFLATED, gzipWindow, MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY);
    std::string out(deflateBound(&stream, bytes.size()), '\0');
    stream.next_in = reinterpret_cast<const Bytef*>(bytes.data());
    stream.avail_in = static_cast<uInt>(bytes.size());
    stream.next_out = reinterpret_cast<Bytef*>(out.data());
    stream.avail_out = static_cast<uInt>(out.size());
    deflate(&stream, Z_FINISH);
    out.resize(stream.total_out);
    deflateEnd(&stream);
    return out;
}

std::string outcome(const policy::Decision& decision) {
    return std::string(verdictName(decision.verdict)) + " " + decision.rule;
}

std::string randomText(std::mt19937& random, const std::vector<std::string>& pieces, unsigned most) {
    std::string text;
    for (auto count = random() % (most + 1); count > 0; --count) {
        text += pieces[random() % pieces.size()];
    }
    return text;
}

} // namespace nodgate::test
