#include "tests/harness/real_agent.h"

#include "core/base/text.h"

namespace nodgate::test {
namespace {

std::string agentsPath() {
    return claudeFolder().string() + ":" NODGATE_BUILD_DIR "/node/bin:" + environmentValue("PATH");
}

} // namespace

void RealAgent::addRows() {
    QTest::addColumn<QString>("agent");
    for (const char* each : {"claude", "codex", "gemini", "opencode"}) {
        QTest::newRow(each) << each;
    }
}

std::string RealAgent::whyNot() {
    static const int status =
        execute({.arguments = {"/usr/bin/env", "node", "-e",
                               "process.exit(parseInt(process.versions.node) < 22 ? 1 : 0)"},
                 .environment = {{"PATH", agentsPath()}}})
            .status;
    return status == 0 ? ""
                       : "The agents need Node.js 22. Install it or micromamba, then run "
                         "`installers/quickstart.sh test`.";
}

RealAgent::RealAgent(std::string profile, bool containers) : name(std::move(profile)), home(containers) {
    home.environment["PATH"] = agentsPath();
    home.environment[name == "codex"    ? "CODEX_API_KEY"
                     : name == "gemini" ? "GEMINI_API_KEY"
                                        : "ANTHROPIC_API_KEY"] = key;
    for (const std::string& host : MockModel::hosts) {
        routes[host] = &model.server();
    }
}

std::vector<std::string> RealAgent::arguments(const std::vector<std::string>& options) const {
    // `strict` allows the three hosts that lead to the mock. What a profile adds to it is denied again.
    std::string denied;
    for (const char* host : {"chatgpt.com", "opencode.ai", "cloudcode-pa.googleapis.com"}) {
        denied += routes.contains(host) ? "" : join({"{host: ", host, ", verdict: deny}, "}, "");
    }
    const fs::path policy = home.policy(routes, "extends: strict\n" + top,
                                        "  default: " + otherHosts + "\n  rules: [" + denied + rules + "]");
    std::vector<std::string> all{"run", "--agent", name, "--policy", policy};
    all.insert(all.end(), options.begin(), options.end());
    if (name == "gemini") {
        // With no model named, it first asks a small one to choose.
        all.insert(all.end(), {"--", "--model=gemini-2.5-pro"});
    }
    return all;
}

std::string RealAgent::start(std::vector<std::string> options) const {
    options.emplace_back("--detach");
    return std::string(trimmed(home.output(arguments(options))));
}

std::string RealAgent::awaitScreen(const std::string& run, std::string_view text) const {
    std::string screen;
    try {
        await(
            [&] {
                QTest::qWait(200);
                screen = home.output({"screen", run});
                return screen.find(text) != std::string::npos;
            },
            std::string(text));
    } catch (const Error& error) {
        throw refused(error.what() + (" on:\n" + screen));
    }
    return screen;
}

} // namespace nodgate::test
