#pragma once

#include "tests/harness/home.h"
#include "tests/harness/mock_model.h"

namespace nodgate::test {

/// https://api.test on loopback, and a policy that asks about it and denies every other host.
struct Api {
    explicit Api(const Home& home, const std::string& verdict = "ask", const std::string& top = {})
        : policy(home.policy({{"api.test", &server}}, top,
                             "  default: deny\n  rules: [{host: api.test, verdict: " + verdict + "}]")) {}

    /// The same for Claude Code, which `home` then finds, with a key for `model`.
    Api(Home& home, const MockModel& model)
        : policy(home.policy({{"api.test", &server}, {MockModel::host, &model.server()}},
                             "secrets: [{env: ANTHROPIC_API_KEY, hosts: [api.anthropic.com]}]",
                             "  default: deny\n  rules: [{host: api.anthropic.com, verdict: allow}, "
                             "{host: api.test, verdict: ask}]")) {
        home.environment["PATH"] = claudeFolder().string() + ":/usr/bin:/bin";
        home.environment["ANTHROPIC_API_KEY"] = "sk-ant-test-0123456789abcdef";
    }

    const localserver::Server server{serve, {.tlsHosts = {"api.test"}}};
    const fs::path policy;
};

} // namespace nodgate::test
