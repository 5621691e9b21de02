#include "app/daemon/planning/plan_after.h"

#include "app/daemon/environment.h"
#include "app/daemon/planning/identities.h"
#include "core/base/text.h"
#include "core/policy/ceiling.h"

namespace nodgate::server {
namespace {

/// An old record has none. What its policy's name means by now says nothing of the policy that was stored.
Json policyOriginOf(const Json& record, const Json& settings) {
    return record["policy_origin"].isObject()
               ? record["policy_origin"]
               : Json::object(
                     {{"folder", settings["cwd"].str()}, {"on_preset", namesPreset(record["policy"].str())}});
}

Json settingsToGoOnFrom(const Run& earlier) {
    Json settings = earlier.folder().load(settingsFile);
    if (settings.isNull()) {
        throw cannotStart("the folder of run " + earlier.id() + " is gone", "Start a new run.");
    }
    if (settings["wrapped"].boolean()) {
        throw cannotStart("run " + earlier.id() + " is a wrapped MCP server", "Its client starts it again.");
    }
    return settings;
}

/// `settings` and `record` are the earlier run's.
Json overlaid(Json settings, const Json& record, const Json& params) {
    settings.set("policy", record["policy"]).set("audit", false).set("message", "");
    if (params.has("fork")) {
        settings.set("name", "");
    }
    // A fork in another runtime leaves behind what placed its parent.
    if (const std::string& runtime = params["runtime"].str();
        !runtime.empty() && !equalsIgnoringCase(runtime, record["runtime"].str())) {
        settings.set("remote", "").set("browser_profile", "").set("image", "");
    }
    if (!params["agent"].str().empty() || !params["command"].items().empty()) {
        settings.set("agent", "").set("command", Json::array());
    }
    for (const auto& [key, value] : params.members()) {
        if (!isBlank(value)) {
            settings.set(key, value);
        }
    }
    if (params.has("resume")) {
        settings.set("resume", record["id"]);
    }
    // Status 125 means that the agent never started, so its set-up may have failed.
    settings.set("already_set_up",
                 params.has("resume") && !params.has("setup") && !record["setup_due"].boolean() &&
                     record["exit_code"].integer() != static_cast<int>(Error::Kind::CannotStart));
    return settings;
}

} // namespace

Planner planAfter(const Run& earlier, const Json& params, Services& services) {
    const Json settings = settingsToGoOnFrom(earlier);
    Json merged = overlaid(settings, earlier.record(), params);
    merged.set("identity",
               identityAfter(earlier.record(), params["identity"].str(), params.has("fork"), services.paths));
    // The agent gets a message in its task's place. The run keeps its task, and the name made from it.
    const std::string task = merged["task"].str();
    const bool told = !params["message"].str().empty();
    if (told) {
        merged.set("task", params["message"]);
        merged.set("name", merged["name"].str().empty() ? earlier.record()["name"] : merged["name"]);
    }
    policy::Policy rules = storedPolicy(services.store, earlier.record());
    const std::string& named = params["policy"].str();
    merged.set("policy_origin", named.empty() ? policyOriginOf(earlier.record(), settings) : Json());
    if (!named.empty()) {
        const fs::path source = expandHome(named, environmentFromJson(merged["env"]));
        const policy::Policy before =
            std::exchange(rules, policy::load(source.string(), merged["cwd"].str()));
        policy::keepCeilings(rules, before);
    }
    return [merged, paths = services.paths, rules, task, told] {
        Plan plan = Plan::from(merged, paths, rules);
        if (told) {
            plan.settings.set("task", task);
        }
        return plan;
    };
}

} // namespace nodgate::server
