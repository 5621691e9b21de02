#include "runtimes/kube/objects.h"

#include "core/base/error.h"

#include <algorithm>
#include <cmath>

namespace nodgate::kube {
namespace {

#if defined(__x86_64__)
constexpr const char* architecture = "amd64";
#elif defined(__aarch64__)
constexpr const char* architecture = "arm64";
#else
#error "Name this architecture as Kubernetes does."
#endif

constexpr int podUser = 1000;
constexpr std::int64_t mebibyte = 1 << 20;

// The kubelet's folders belong to root, and git refuses a work tree that is another's.
constexpr const char* preparation = R"(for tool in cat chmod mkdir mv rm sleep wc; do
command -v "$tool" >/dev/null || { echo "the image has no $tool" >&2; exit 127; }
done; mkdir -p -m 700 "$@")";

// As the first process it reaps orphans. It looks for sleep only once, before an agent can plant one.
constexpr const char* idling = R"(trap 'exit 0' TERM; sleep=`command -v sleep`
while :; do "$sleep" 86400 & wait; done)";

Json runLabel(const std::string& run) {
    return Json::object({{runLabelName, run}});
}

Json labelsOf(const std::string& run) {
    return runLabel(run).set("app.kubernetes.io/managed-by", "nodgate");
}

Json objectOf(const char* version, const char* kind, const std::string& name, const std::string& run,
              const Json& owner, Json spec, Json annotations = Json::object()) {
    return Json::object(
        {{"apiVersion", version},
         {"kind", kind},
         {"metadata", Json::object({{"name", name},
                                    {"labels", labelsOf(run)},
                                    {"annotations", std::move(annotations)},
                                    {"ownerReferences", owner.isNull() ? Json::array() : ownedBy(owner)}})},
         {"spec", std::move(spec)}});
}

Json amounts(std::int64_t millicores, std::int64_t bytes, const char* storage) {
    return Json::object({{"cpu", std::to_string(millicores) + "m"},
                         {"memory", std::to_string(bytes)},
                         {"ephemeral-storage", storage}});
}

Json container(const char* name, const provider::Order& order, const std::vector<std::string>& command,
               Json mounts) {
    // An agent mostly waits for its model, so it reserves far less than it may use.
    const std::int64_t millicores = std::llround(order.cpus * 1000);
    const Json resources =
        Json::object({{"limits", amounts(millicores, order.memoryBytes, "16Gi")},
                      {"requests", amounts(std::min<std::int64_t>(millicores, 100),
                                           std::min(order.memoryBytes, 512 * mebibyte), "256Mi")}});
    return Json::object(
        {{"name", name},
         {"image", order.image},
         {"command", Json::strings(command)},
         {"workingDir", "/"},
         {"resources", resources},
         {"volumeMounts", std::move(mounts)},
         {"terminationMessagePolicy", "FallbackToLogsOnError"},
         {"securityContext",
          Json::object({{"allowPrivilegeEscalation", false},
                        {"capabilities", Json::object({{"drop", Json::strings({"ALL"})}})}})}});
}

Json volumeMount(const std::string& path) {
    return Json::object({{"name", "folders"}, {"mountPath", path}});
}

Json podSpec(const provider::Order& order) {
    std::vector<std::string> folders = order.folders;
    folders.insert(folders.end(), {privateFolder, "/tmp"});
    std::ranges::sort(folders);
    folders.erase(std::unique(folders.begin(), folders.end()), folders.end());

    std::vector<std::string> prepare{"sh", "-c", preparation, "sh"};
    Json mounts = Json::array();
    for (const std::string& folder : folders) {
        const std::string part = std::to_string(mounts.items().size());
        prepare.push_back("/.folders/" + part);
        mounts.push(volumeMount(folder).set("subPath", part));
    }
    return Json::object(
        {{"restartPolicy", "Never"},
         {"terminationGracePeriodSeconds", 2},
         {"automountServiceAccountToken", false},
         {"enableServiceLinks", false},
         // Names are the gate's to resolve; here a look-up fails at once.
         {"dnsPolicy", "None"},
         {"dnsConfig", Json::object({{"nameservers", Json::strings({"127.0.0.1"})}})},
         // nodgate copies its own programs in.
         {"nodeSelector",
          Json::object({{"kubernetes.io/os", "linux"}, {"kubernetes.io/arch", architecture}})},
         {"securityContext", Json::object({{"runAsNonRoot", true},
                                           {"runAsUser", podUser},
                                           {"runAsGroup", podUser},
                                           {"seccompProfile", Json::object({{"type", "RuntimeDefault"}})}})},
         {"volumes", Json::array({Json::object({{"name", "folders"}, {"emptyDir", Json::object()}})})},
         {"initContainers",
          Json::array({container("prepare", order, prepare, Json::array({volumeMount("/.folders")}))})},
         {"containers", Json::array({container(containerName, order, {"sh", "-c", idling}, mounts)})}});
}

Json policyOf(const std::string& name, const std::string& run, const Json& job, Json spec) {
    spec.set("podSelector", Json::object({{"matchLabels", runLabel(run)}}));
    return objectOf("networking.k8s.io/v1", "NetworkPolicy", name, run, job, std::move(spec));
}

} // namespace

std::string nameOf(const std::string& run) {
    return "nodgate-" + run;
}

std::string controlNameOf(const std::string& run) {
    // No run's name holds a dot, so this is never another run's deny-all policy.
    return nameOf(run) + ".control";
}

provider::Order completed(provider::Order order) {
    if (order.image.empty()) {
        throw badInput("a run on Kubernetes needs an image",
                       "Give --image with one that the cluster can pull.");
    }
    if (!order.snapshot.empty()) {
        throw badInput("k8s:// takes no snapshots", "Give --image instead.");
    }
    // A limit that rounds to zero would be no limit.
    order.cpus = order.cpus > 0 ? std::max(order.cpus, 0.01) : 2;
    order.memoryBytes = order.memoryBytes > 0 ? order.memoryBytes : 4096 * mebibyte;
    order.ttlSeconds = order.ttlSeconds > 0 ? order.ttlSeconds : 3600;
    return order;
}

Json runJob(const std::string& run, const provider::Order& order, std::int64_t now, std::int64_t seconds) {
    const Json pod =
        Json::object({{"metadata", Json::object({{"labels", labelsOf(run)}})}, {"spec", podSpec(order)}});
    // An ended Job stays for a moment, so that `create` can read why its pod did not start.
    const Json spec = Json::object({{"parallelism", 0},
                                    {"completions", 1},
                                    {"backoffLimit", 0},
                                    {"activeDeadlineSeconds", seconds},
                                    {"ttlSecondsAfterFinished", 10},
                                    {"template", pod}});
    return objectOf("batch/v1", "Job", nameOf(run), run, {}, spec,
                    Json::object({{madeAnnotation, std::to_string(now)}}));
}

Json denyAllPolicy(const std::string& run, const Json& job) {
    return policyOf(nameOf(run), run, job,
                    Json::object({{"policyTypes", Json::strings({"Ingress", "Egress"})}}));
}

Json controlPolicy(const std::string& run, const Json& job, std::int64_t apiPort) {
    // Plugins differ on whether they see the service's address and port or the server's, and some
    // match no address block against either. So the rule names both ports and no peer.
    const Json ports = Json::array({Json::object({{"port", 443}}), Json::object({{"port", apiPort}})});
    return policyOf(controlNameOf(run), run, job,
                    Json::object({{"policyTypes", Json::strings({"Egress"})},
                                  {"egress", Json::array({Json::object({{"ports", ports}})})}}));
}

Json ownedBy(const Json& owner) {
    return Json::array({Json::object({{"apiVersion", owner["apiVersion"]},
                                      {"kind", owner["kind"]},
                                      {"name", owner["metadata"]["name"]},
                                      {"uid", owner["metadata"]["uid"]}})});
}

std::vector<std::string> additions(const Json& asked, const Json& admitted) {
    std::vector<std::string> warnings;
    for (const std::string list : {"initContainers", "containers", "volumes"}) {
        for (const Json& item : admitted["spec"][list].items()) {
            if (std::ranges::none_of(asked["spec"][list].items(),
                                     [&item](const Json& own) { return own["name"] == item["name"]; })) {
                warnings.push_back("The cluster added \"" + item["name"].str() + "\" to the pod's " + list +
                                   ", and the agent may be able to use it.");
            }
        }
    }
    return warnings;
}

} // namespace nodgate::kube
