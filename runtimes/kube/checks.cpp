#include "runtimes/kube/checks.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "runtimes/kube/kubectl.h"
#include "runtimes/kube/network.h"
#include "runtimes/kube/objects.h"
#include "runtimes/provider/provider.h"

namespace nodgate::kube {
namespace {

constexpr const char* triedAgainst =
    "Tried against a real Kubernetes 1.34 with one kubelet and containerd, where a stand-in applied the "
    "NetworkPolicies; not against a hosted cluster or a real policy plugin.";

struct Right {
    std::string group;
    std::string resource;
    std::string subresource;
    std::vector<std::string> verbs;
};

std::string checkRights(const Kubectl& kubectl) {
    const std::vector<Right> needed{
        {"", "pods", "", {"get", "list", "delete"}},
        {"", "pods", "exec", {"create", "get"}},
        {"", "events", "", {"list"}},
        {"batch", "jobs", "", {"create", "get", "patch", "delete"}},
        {"networking.k8s.io", "networkpolicies", "", {"create", "get", "list", "patch", "delete"}}};
    std::vector<std::string> lacking;
    for (const Right& right : needed) {
        for (const std::string& verb : right.verbs) {
            const Json attributes = Json::object({{"namespace", kubectl.place().space},
                                                  {"group", right.group},
                                                  {"resource", right.resource},
                                                  {"subresource", right.subresource},
                                                  {"verb", verb}});
            const Json review =
                kubectl.post("/apis/authorization.k8s.io/v1/selfsubjectaccessreviews",
                             Json::object({{"spec", Json::object({{"resourceAttributes", attributes}})}}));
            if (!review["status"]["allowed"].boolean()) {
                lacking.push_back(verb + " " + right.resource + (right.subresource.empty() ? "" : "/") +
                                  right.subresource);
            }
        }
    }
    if (!lacking.empty()) {
        throw refused(
            "in namespace " + kubectl.place().space + " you may not " + join(lacking, ", "),
            "Check that the namespace exists, and have the role of docs/kubernetes.md bound to you there.");
    }
    return "You have every right that a run needs.";
}

Json trialJob() {
    // No run has this name.
    return runJob("0.check", completed({.image = "unused"}), 0, 1);
}

std::string checkAdmission(const Kubectl& kubectl) {
    kubectl.post("/apis/batch/v1/namespaces/" + kubectl.place().space + "/jobs?dryRun=All", trialJob());
    return "In a dry run, the namespace admits a run's Job.";
}

std::string checkPolicies(const Kubectl& kubectl) {
    const std::vector<std::string> open = openings(kubectl.list(policies), trialJob()["spec"]["template"]);
    if (!open.empty()) {
        throw refused("these NetworkPolicies would let a run's pod use the network: " + join(open, ", "),
                      "Leave pods with the label nodgate/run out of them, or use a namespace without them.");
    }
    return "No NetworkPolicy would open a run's pod. Each run tests whether the cluster enforces its own.";
}

} // namespace

std::vector<provider::Check> checks(const std::optional<provider::Target>& target) {
    const Place place = target ? Place::of(*target) : Place{};
    std::vector<provider::Check> all;
    const auto passes = [&all](const char* name, const char* title,
                               const std::function<std::string()>& look) {
        return all.emplace_back(provider::attempt(name, title, look)).ok;
    };
    const bool found = passes("k8s", "Kubernetes", [] { return "Uses " + Kubectl::program().string(); });
    all.back().detail += std::string(". ") + triedAgainst;
    if (!found || !target) {
        return all;
    }
    const Kubectl kubectl(place);
    const auto version = [&kubectl] {
        return "It runs Kubernetes " + kubectl.read("/version")["gitVersion"].str() + ".";
    };
    if (passes("k8s-cluster", "Cluster", version) &&
        passes("k8s-rights", "Rights in the namespace", [&] { return checkRights(kubectl); }) &&
        passes("k8s-admission", "Admission", [&] { return checkAdmission(kubectl); })) {
        passes("k8s-policies", "Other NetworkPolicies", [&] { return checkPolicies(kubectl); });
    }
    return all;
}

} // namespace nodgate::kube
