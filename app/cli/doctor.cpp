#include "app/cli/session.h"
#include "core/rpc/control_socket.h"
#include "core/rpc/release.h"
#include "runtimes/provider/examine.h"

#include <algorithm>

namespace nodgate::cli {
namespace {

/// The report with the target's checks, which are required. They run here, since a far machine can take
/// minutes that none of the daemon's few threads should spend.
Json withTarget(const Json& report, const provider::Target& target, const Json& variables) {
    runtime::Environment environment;
    for (const auto& [name, value] : variables.members()) {
        environment[name] = value.str();
    }
    const std::vector<provider::Check> found = provider::examineTarget(target, environment);
    Json checks = Json::array();
    for (const Json& check : report["checks"].items()) {
        if (std::ranges::find(found, check["name"].str(), &provider::Check::name) == found.end()) {
            checks.push(check);
        }
    }
    const Json added = provider::checksToJson(found);
    for (Json check : added["checks"].items()) {
        checks.push(check.set("required", true));
    }
    const bool ok = report["ok"].boolean() && std::ranges::all_of(found, &provider::Check::ok);
    return Json::object({{"ok", ok}, {"checks", checks}});
}

int examineMachine(const Arguments& arguments) {
    const Json variables = rpc::environmentToJson();
    const Json release =
        rpc::releaseCheck(rpc::probeDaemon(rpc::connectOrStartDaemon(Paths::fromEnvironment())));
    const bool usable = !release["required"].boolean();
    Json report = usable ? connect().call("doctor", Json::object({{"env", variables}})).head
                         : Json::object({{"ok", false}});
    report.set("checks", Json(report["checks"]).push(release));
    if (usable && arguments.has("remote")) {
        report = withTarget(report, provider::Target::parse(arguments.value("remote")), variables);
    }
    Table rows;
    for (const Json& check : report["checks"].items()) {
        const char* const fault = check["required"].boolean() ? "FAILED" : "absent";
        rows.push_back({check["ok"].boolean() ? "ok" : fault, check["title"].str(), check["detail"].str()});
        if (!check["ok"].boolean()) {
            rows.push_back({"", "", check["remedy"].str()});
        }
    }
    arguments.has("json") ? print(report.dump() + "\n") : printTable(rows);
    return report["ok"].boolean() ? 0 : 1;
}

const bool doctorVerb = add({"doctor",
                             "",
                             "Show what this machine can enforce, with remedies",
                             {jsonOption, {"remote", "TARGET", "Also try this remote target"}},
                             examineMachine});

} // namespace
} // namespace nodgate::cli
