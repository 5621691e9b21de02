#include "app/daemon/planning/browser_setup.h"

#include "app/daemon/planning/hook_setup.h"
#include "app/daemon/planning/installation.h"
#include "core/base/programs.h"
#include "core/base/text.h"
#include "core/dotfiles/dotfiles.h"

#include <algorithm>

namespace nodgate::server {
namespace {

Installation locatePlaywright(const runtime::Environment& environment) {
    // The quick start installs it beside the programs that it builds.
    const fs::path own = programFolder().parent_path() / "playwright/node_modules/.bin";
    return locateAgent({.title = "Playwright MCP",
                        .program = "playwright-mcp",
                        .install = "Install it: `npm install -g @playwright/mcp`.",
                        .search = {own},
                        .node = 20},
                       environment);
}

/// An agent may take all its MCP servers from one file or variable, so that holds both settings.
void mergeSettings(std::map<std::string, std::string>& now,
                   const std::map<std::string, std::string>& before) {
    for (const auto& [name, earlier] : before) {
        if (now.at(name) != earlier) {
            now[name] = dotfiles::merged("settings.json", earlier, now[name]);
        }
    }
}

} // namespace

void planBrowserTools(Plan& plan) {
    if (!plan.runtime->hasBrowser()) {
        return;
    }
    try {
        const Installation found = locatePlaywright(plan.userEnvironment);
        const auto node = std::ranges::find_if(found.toolchain, [](const fs::path& part) {
            return part.filename().string().starts_with("node");
        });
        if (node != found.toolchain.end()) {
            plan.playwright = {*node};
        }
        plan.playwright.push_back(fs::canonical(found.program));
        std::ranges::copy(found.toolchain, std::back_inserter(plan.toolchain));
        plan.toolchain.push_back(found.program);
    } catch (const Error& error) {
        plan.warnings.push_back("The agent gets the browser only through CDP, since " + describe(error));
        return;
    }
    if (plan.profile) {
        const auto before = plan.mounts;
        plan.browserTools = planSetup(plan, plan.profile->browser,
                                      plan.profile->title + " is not set up to use `playwright-mcp`: ");
        mergeSettings(plan.mounts, before);
    }
}

void setUpBrowserTools(const Plan& plan, const runtime::Launch& launch, runtime::Environment& environment,
                       std::vector<std::string>& command) {
    if (plan.playwright.empty()) {
        return;
    }
    // Some agents give their servers no variables. Its snapshots stay out of the workspace, and an action
    // lasts long enough for a quick answer to its card.
    std::string script =
        "#!/bin/sh\n"
        "export PLAYWRIGHT_MCP_CDP_ENDPOINT=" +
        environment.at("NODGATE_CDP_URL") +
        "\n"
        "export PLAYWRIGHT_MCP_OUTPUT_DIR=\"${PLAYWRIGHT_MCP_OUTPUT_DIR:-$HOME/Downloads}\"\n"
        "export PLAYWRIGHT_MCP_TIMEOUT_ACTION=\"${PLAYWRIGHT_MCP_TIMEOUT_ACTION:-30000}\"\n"
        "exec";
    for (const std::string& word : plan.playwright) {
        script += " " + shellQuoted(word);
    }
    writeFile(launch.trustFile.parent_path() / "bin" / "playwright-mcp", script + " \"$@\"\n", 0755);
    if (plan.browserTools != nullptr) {
        const runtime::Environment before = environment;
        applySetup(plan, *plan.browserTools, launch, environment, command);
        mergeSettings(environment, before);
    }
}

runtime::Check playwrightCheck(const runtime::Environment& environment) {
    try {
        return {"playwright", "Playwright MCP", true, locatePlaywright(environment).program, "", false};
    } catch (const Error& error) {
        return {"playwright", "Playwright MCP", false, error.what(), error.remedy(), false};
    }
}

} // namespace nodgate::server
