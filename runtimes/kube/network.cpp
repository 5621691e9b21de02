#include "runtimes/kube/network.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "runtimes/kube/objects.h"

#include <algorithm>

namespace nodgate::kube {
namespace {

bool meets(const Json& requirement, const Json& labels) {
    const std::string& key = requirement["key"].str();
    const std::string& operation = requirement["operator"].str();
    const Json::Array& values = requirement["values"].items();
    const bool listed = labels.has(key) && std::ranges::find(values, labels[key]) != values.end();
    if (operation == "In" || operation == "NotIn") {
        return listed == (operation == "In");
    }
    if (operation == "Exists" || operation == "DoesNotExist") {
        return labels.has(key) == (operation == "Exists");
    }
    return true;
}

bool allowsAny(const Json& spec) {
    const std::vector<std::string> types = spec["policyTypes"].toStrings();
    return std::ranges::any_of(
        types, [&spec](const std::string& type) { return !spec[toLower(type)].items().empty(); });
}

} // namespace

bool selects(const Json& selector, const Json& labels) {
    return std::ranges::all_of(
               selector["matchLabels"].members(),
               [&labels](const Json::Member& wanted) { return labels[wanted.first] == wanted.second; }) &&
           std::ranges::all_of(selector["matchExpressions"].items(),
                               [&labels](const Json& requirement) { return meets(requirement, labels); });
}

std::vector<std::string> openings(const Json& allPolicies, const Json& pod) {
    std::vector<std::string> names;
    for (const Json& policy : allPolicies.items()) {
        if (selects(policy["spec"]["podSelector"], pod["metadata"]["labels"]) && allowsAny(policy["spec"])) {
            names.push_back(policy["metadata"]["name"].str());
        }
    }
    return names;
}

provider::Assurance shutNetwork(const Kubectl& kubectl, const std::string& run, const std::string& podName) {
    const std::string reach = std::string(privateFolder) + "/reach";
    // What keeps the probe from running is reported as its answer, and so is never "open" or "shut".
    const std::string before(
        trimmed(kubectl.script(podName, {R"(cat >"$1" && chmod 700 "$1" && { "$1" open 2>&1 || :; })", reach},
                               readFile(siblingProgram("nodgate-reach"), 16 << 20))));
    kubectl.remove(policies, controlNameOf(run));

    const Json pod = kubectl.get(pods, podName);
    const Json all = kubectl.list(policies);
    const auto isDenyAll = [&](const Json& policy) {
        return policy["metadata"]["name"].str() == nameOf(run) &&
               selects(policy["spec"]["podSelector"], pod["metadata"]["labels"]) &&
               policy["spec"]["policyTypes"].items().size() == 2;
    };
    std::string doubt;
    if (const std::vector<std::string> open = openings(all, pod); !open.empty()) {
        doubt = "NetworkPolicies add up, and these also select the pod and allow traffic: " +
                elided(join(open, ", "), 300) +
                ". Leave pods with the label nodgate/run out of them, or use a namespace without them.";
    } else if (std::ranges::none_of(all.items(), isDenyAll)) {
        doubt = "Something in the cluster changed the pod's labels or its deny-all NetworkPolicy, which no "
                "longer covers it.";
    } else if (before.starts_with("shut ")) {
        doubt = "The pod could not reach the cluster's API at " + before.substr(5) +
                " even while a policy allowed that, so its silence says nothing about the deny-all "
                "NetworkPolicy.";
    } else if (!before.starts_with("open ")) {
        doubt = "The network check could not run in the pod: " + elided(before, 300);
    }
    if (!doubt.empty()) {
        kubectl.script(podName, {R"(rm "$1")", reach});
        return {false, doubt};
    }

    // This answer comes through the API server, so that server was up while the pod could not reach it.
    const std::string after(trimmed(kubectl.script(podName, {R"("$1" shut 2>&1; rm "$1")", reach})));
    const std::string address = before.substr(5);
    if (after == "shut " + address) {
        return {true, "A deny-all NetworkPolicy holds: the pod reached the cluster's API at " + address +
                          " while a second policy allowed that, and no longer once that was removed."};
    }
    if (after == before) {
        return {false, "The cluster does not enforce the deny-all NetworkPolicy: the pod still reaches the "
                       "cluster's API at " +
                           address + ". Install a network plugin that enforces policies."};
    }
    return {false, "The network check did not finish in the pod: " + elided(after, 300)};
}

} // namespace nodgate::kube
