#include "app/daemon/planning/doctor.h"

#include "app/daemon/planning/browser_setup.h"
#include "app/daemon/planning/installation.h"
#include "app/daemon/planning/runtimes.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "core/policy/policy.h"
#include "runtimes/provider/examine.h"

#include <unistd.h>

#include <algorithm>

namespace nodgate::server {
namespace {

Json catalogEntry(const std::string& name, const std::string& title, const std::string& description,
                  const std::function<void()>& require) {
    std::string problem;
    try {
        require();
    } catch (const Error& error) {
        problem = describe(error);
    }
    return Json::object({{"name", name},
                         {"title", title},
                         {"description", description},
                         {"available", problem.empty()},
                         {"problem", problem}});
}

runtime::Check workersCheck() {
    std::vector<std::string> missing;
    for (const char* name : {"nodgate-api", "nodgate-bridge", "nodgate-broker", "nodgate-browser",
                             "nodgate-courier", "nodgate-demo", "nodgate-far", "nodgate-gate", "nodgate-git",
                             "nodgate-helper", "nodgate-mcp", "nodgate-provider", "nodgate-screen"}) {
        if (::access(siblingProgram(name).c_str(), X_OK) != 0) {
            missing.emplace_back(name);
        }
    }
    return {"workers", "Workers", missing.empty(),
            missing.empty() ? "every worker is installed" : "missing: " + join(missing, ", "),
            "Install the package again, or in a clone run `installers/quickstart.sh build`."};
}

runtime::Check spaceCheck(const Paths& paths) {
    constexpr std::uintmax_t wantedMiB = 100;
    const std::uintmax_t freeMiB = fs::space(paths.data).available >> 20;
    return {"storage", "Evidence storage", freeMiB >= wantedMiB, std::to_string(freeMiB) + " MiB free",
            "Free some space under " + paths.data.string() +
                ": with no room for a receipt, every request is denied."};
}

/// One profile as it stands on this machine. A broken file is one more kind of problem.
struct AgentReport {
    agents::Profile profile;
    fs::path program;
    Failure problem;
};

std::vector<AgentReport> agentReports(const Paths& paths, const runtime::Environment& environment) {
    std::vector<AgentReport> reports;
    for (const std::string& name : agents::profileNames(paths.config / "agents")) {
        AgentReport& report = reports.emplace_back(AgentReport{{.name = name, .title = name}});
        try {
            report.profile = agents::profileNamed(name, paths.config / "agents");
            report.program = locateAgent(report.profile, environment).program;
        } catch (const std::exception& error) {
            report.problem = asError(error);
        }
    }
    return reports;
}

} // namespace

Json catalog(const Paths& paths, const runtime::Environment& environment) {
    Json runtimes = Json::array();
    for (const runtime::Runtime* each : allRuntimes()) {
        runtimes.push(catalogEntry(each->name(), each->title(), each->description(),
                                   [&] { each->requireUsable(environment); }));
    }
    Json profiles = Json::array();
    for (const auto& [profile, program, problem] : agentReports(paths, environment)) {
        profiles.push(Json::object({{"name", profile.name},
                                    {"title", profile.title},
                                    {"description", profile.description},
                                    {"available", !problem},
                                    {"problem", problem ? describe(*problem) : ""},
                                    {"program", program.string()},
                                    {"file", profile.file.string()}}));
    }
    Json presets = Json::array();
    for (const std::string& name : policy::presetNames()) {
        presets.push(Json::object({{"name", name}, {"description", policy::presetDescription(name)}}));
    }
    return Json::object({{"runtimes", runtimes}, {"agents", profiles}, {"presets", presets}});
}

Json doctor(const Paths& paths, const runtime::Environment& environment) {
    std::vector<runtime::Check> checks;
    for (const runtime::Runtime* each : allRuntimes()) {
        std::ranges::move(each->probe(environment), std::back_inserter(checks));
    }
    for (const provider::Check& check : provider::examineProviders(environment)) {
        checks.push_back({check.name, check.title, check.ok, check.detail, check.remedy, false});
    }
    checks.push_back(playwrightCheck(environment));
    checks.push_back(workersCheck());
    checks.push_back(spaceCheck(paths));
    for (const auto& [profile, program, problem] : agentReports(paths, environment)) {
        checks.push_back({"agent." + profile.name, profile.title, !problem,
                          problem ? problem->what() : program.string(), problem ? problem->remedy() : "",
                          false});
    }
    Json list = Json::array();
    for (const runtime::Check& check : checks) {
        list.push(check.toJson());
    }
    const bool ok =
        std::ranges::all_of(checks, [](const runtime::Check& each) { return each.ok || !each.required; });
    return Json::object({{"ok", ok}, {"checks", list}});
}

} // namespace nodgate::server
