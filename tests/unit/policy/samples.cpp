#include "tests/unit/policy/samples.h"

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

std::string randomText(std::mt19937& random, const std::vector<std::string>& pieces, unsigned most) {
    std::string text;
    for (auto count = random() % (most + 1); count > 0; --count) {
        text += pieces[random() % pieces.size()];
    }
    return text;
}

} // namespace nodgate::test
