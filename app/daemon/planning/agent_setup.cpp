#include "app/daemon/planning/agent_setup.h"

#include "app/daemon/credentials/credentials.h"
#include "app/daemon/credentials/shared_login.h"
#include "app/daemon/planning/browser_setup.h"
#include "app/daemon/planning/hook_setup.h"
#include "app/daemon/planning/tool_setup.h"
#include "core/base/text.h"
#include "core/dotfiles/dotfiles.h"
#include "runtimes/layout/home.h"

#include <algorithm>

namespace nodgate::server {
namespace {

void addGateVariables(runtime::Environment& environment, const GateAddress& gate, const fs::path& trustFile) {
    const std::string login = gate.token.empty() ? "" : "nodgate:" + gate.token + "@";
    const std::string proxy = "http://" + login + "127.0.0.1:" + std::to_string(gate.port);
    for (const char* name : {"HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"}) {
        environment[name] = environment[toLower(name)] = proxy;
    }
    // The agent's own servers are on its own loopback, which the gate is not.
    environment["NO_PROXY"] = environment["no_proxy"] = "localhost,127.0.0.1,::1";
    environment["NODE_USE_ENV_PROXY"] = "1";
    for (const char* name :
         {"SSL_CERT_FILE", "NODE_EXTRA_CA_CERTS", "CURL_CA_BUNDLE", "GIT_SSL_CAINFO", "REQUESTS_CA_BUNDLE",
          "PIP_CERT", "CARGO_HTTP_CAINFO", "DENO_CERT", "AWS_CA_BUNDLE"}) {
        environment[name] = trustFile;
    }
}

void addRunVariables(runtime::Environment& environment, const Plan& plan, const runtime::Launch& launch,
                     const std::string& run) {
    for (const char* stale : {"COLUMNS", "LINES", "TMUX", "TERM_PROGRAM", "OLDPWD"}) {
        environment.erase(stale);
    }
    environment["TERM"] = "xterm-256color";
    environment["COLORTERM"] = "truecolor";
    environment["PWD"] = launch.workingDirectory;
    for (const auto& [name, value] : plan.canaries) {
        environment[name] = value;
    }
    for (const auto& [name, value] : plan.variables) {
        environment[name] = value;
    }
    // The agent always has a terminal, so a pager would start, and wait for a key for ever.
    environment["PAGER"] = environment["GIT_PAGER"] = "cat";
    environment["NODGATE_RUN"] = run;
    if (plan.trace) {
        environment["TRACEPARENT"] = plan.trace->traceparent();
    }
    environment["NODGATE_TASK"] = plan.task;
    environment["NODGATE_WORKSPACES"] = join({launch.trees.begin(), launch.trees.end()}, ":");
}

/// PostgreSQL's clients know no proxy, so the gate stands in for the server.
void addDatabaseVariables(runtime::Environment& environment, const GateAddress& gate) {
    environment.erase("PGHOSTADDR");
    environment["PGHOST"] = "127.0.0.1";
    environment["PGPORT"] = std::to_string(gate.port);
    environment["PGSSLMODE"] = "disable";
    if (!gate.token.empty()) {
        environment["PGOPTIONS"] += " -c nodgate.token=" + gate.token;
    }
}

/// On the host, a program may heed the trust variables yet ignore the proxy, so it keeps its roots.
std::string hostRoots(const runtime::Environment& user) {
    for (const fs::path file :
         {runtime::valueOf(user, "SSL_CERT_FILE"), std::string("/etc/ssl/certs/ca-certificates.crt"),
          std::string("/etc/pki/tls/certs/ca-bundle.crt")}) {
        if (std::error_code ignored; fs::is_regular_file(file, ignored)) {
            return readFile(file, std::size_t{16} << 20);
        }
    }
    return {};
}

void seedHome(const Plan& plan, const runtime::Launch& launch) {
    std::map<std::string, std::string> placeholders;
    for (const BoundSecret& secret : plan.secrets) {
        placeholders[secret.env] = secret.placeholder;
    }
    // They were read before the keyring's and the logins' values were known.
    std::map<std::string, std::string> files = plan.userFiles;
    const Masker masker = plan.masker();
    for (auto& [name, content] : files) {
        content = masker.mask(content);
    }
    for (const auto& [name, content] : plan.profile->homeFiles(launch.workingDirectory, placeholders)) {
        files[name] = files.contains(name) ? dotfiles::merged(name, files[name], content) : content;
    }
    for (const auto& [name, content] : files) {
        runtime::addFileToHome(launch.freshHome, name, content);
    }
}

/// A secret may also stand in the task, a command or a second variable.
Json withPlaceholders(const Plan& plan, std::vector<std::string> texts) {
    for (const BoundSecret& secret : plan.secrets) {
        for (const std::string& value : secret.login ? secret.login->secrets() : std::vector{secret.value}) {
            for (std::string& text : texts) {
                if (value.size() >= Masker::shortestSecret) {
                    text = replaced(text, value, secret.placeholder);
                }
            }
        }
    }
    return Json::strings(texts);
}

} // namespace

Json setUpAgent(const Plan& plan, const runtime::Launch& launch, const GateAddress& gate,
                const std::string& run) {
    writeFile(launch.trustFile,
              gate.caCertificate + (plan.runtime->isolated() ? "" : hostRoots(plan.userEnvironment)));
    runtime::Environment environment = launch.environment;
    placeCredentials(plan, launch, environment);
    if (plan.profile && !launch.freshHome.empty()) {
        seedHome(plan, launch);
    }
    if (plan.profile) {
        environment.insert(plan.profile->environment.begin(), plan.profile->environment.end());
    }
    addRunVariables(environment, plan, launch, run);
    addGateVariables(environment, gate, launch.trustFileInside);
    if (std::ranges::count(plan.policy.network.rules, policy::Protocol::Postgres,
                           &policy::NetworkRule::protocol) > 0) {
        addDatabaseVariables(environment, gate);
    }

    for (const BoundSecret& secret : plan.secrets) {
        if (secret.variable) {
            environment[secret.env] = secret.placeholder;
        }
    }
    std::vector<std::string> command = plan.command;
    setUpTools(plan, launch, gate, environment, command);
    setUpBrowserTools(plan, launch, environment, command);
    setUpHooks(plan, launch, gate, environment, command);
    return Json::object({{"type", "launch"},
                         {"program", launch.program.string()},
                         {"arguments", withPlaceholders(plan, command)},
                         {"environment", withPlaceholders(plan, runtime::environmentList(environment))},
                         {"cwd", launch.workingDirectory.string()},
                         {"landlock", launch.landlock},
                         {"remedy", launch.programRemedy}});
}

Json setupLaunch(const Plan& plan, const runtime::Launch& launch, Json agentLaunch,
                 const std::string& command) {
    agentLaunch.set("setup", true).set("program", "/bin/sh").set("cwd", launch.trees.front().string());
    agentLaunch.set("arguments", withPlaceholders(plan, {"sh", "-c", command}));
    return agentLaunch;
}

} // namespace nodgate::server
