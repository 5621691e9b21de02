#include "runtimes/kube/startup.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "runtimes/kube/failures.h"
#include "runtimes/kube/objects.h"

#include <chrono>
#include <thread>

namespace nodgate::kube {
namespace {

/// An autoscaler looks for pods that fit nowhere every ten seconds.
constexpr int unschedulableSeconds = 15;
constexpr int stuckSeconds = 60;

std::string reasonIn(const Json& state) {
    const std::string message = elided(trimmed(state["message"].str()), 600);
    return message.empty() ? state["reason"].str() : message;
}

const Json* lastEvent(const Json& podEvents, std::initializer_list<std::string_view> reasons) {
    const Json* found = nullptr;
    for (const Json& event : podEvents.items()) {
        if (std::ranges::find(reasons, event["reason"].str()) != reasons.end()) {
            found = &event;
        }
    }
    return found;
}

void judgeContainer(const Json& status) {
    const Json& waiting = status["state"]["waiting"];
    const std::string& reason = waiting["reason"].str();
    if (reason.find("Image") != std::string::npos || reason == "RegistryUnavailable") {
        throw cannotStart("the cluster cannot pull the image " + status["image"].str() + ": " +
                              reasonIn(waiting),
                          "Check its name. For a private registry, give the namespace's default service "
                          "account an image pull secret.");
    }
    const Json& ended = status["state"]["terminated"];
    if (ended["reason"].str() == "OOMKilled") {
        throw cannotStart("the pod ran out of memory while it started", "Give it more with --memory.");
    }
    if (reason.ends_with("Error") || ended["exitCode"].integer() != 0) {
        throw cannotStart("the image " + status["image"].str() +
                              " does not start: " + reasonIn(ended.isNull() ? waiting : ended),
                          "Use an image for this machine's architecture that has sh, cat, chmod, mkdir, mv, "
                          "rm, sleep and wc.");
    }
}

void judgeScheduling(const Json& pod, const Json& podEvents, int seconds) {
    const bool roomComes = pod["status"].has("nominatedNodeName") ||
                           lastEvent(podEvents, {"TriggeredScaleUp", "Nominated"}) != nullptr;
    if (pod["spec"].has("nodeName") || roomComes) {
        return;
    }
    std::string why;
    for (const Json& condition : pod["status"]["conditions"].items()) {
        why = condition["type"].str() == "PodScheduled" ? reasonIn(condition) : why;
    }
    if (seconds >= (why.empty() ? stuckSeconds : unschedulableSeconds)) {
        throw cannotStart("no node takes the pod: " + (why.empty() ? "no scheduler has looked at it" : why),
                          "End other runs, or add a Linux node of this machine's architecture.");
    }
}

void judgeJob(const Place& place, const Json& jobEvents, int seconds) {
    // In a new namespace, the service account and the quota's status follow within moments.
    const Json* refusal = lastEvent(jobEvents, {"FailedCreate"});
    const std::string why = refusal == nullptr ? "" : reasonIn(*refusal);
    const bool early =
        why.find("service account") != std::string::npos || why.find("status unknown") != std::string::npos;
    if (refusal != nullptr && (!early || seconds >= unschedulableSeconds)) {
        throw explain(place, why);
    }
    if (seconds >= stuckSeconds) {
        throw cannotStart(
            "the cluster has made no pod for the run's Job within a minute",
            "Use a namespace where no queue suspends Jobs, and check the cluster's controller manager.");
    }
}

} // namespace

bool hasStarted(const Json& pod, const Json& podEvents, int seconds) {
    if (pod.isNull() || pod["metadata"].has("deletionTimestamp")) {
        throw cannotStart("the pod was deleted while it started",
                          "`kubectl get events` may tell why. Start the run again.");
    }
    const Json& status = pod["status"];
    for (const char* list : {"initContainerStatuses", "containerStatuses"}) {
        std::ranges::for_each(status[list].items(), judgeContainer);
    }
    const std::string& phase = status["phase"].str();
    if (phase == "Running") {
        return true;
    }
    if (phase == "Failed" || phase == "Succeeded") {
        throw cannotStart("the pod ended while it started: " + reasonIn(status), "Start the run again.");
    }
    judgeScheduling(pod, podEvents, seconds);
    const char* remedy = "Ask the cluster's administrator to look at the node.";
    // The first tries often fail on a new node, whose network plugin is still starting.
    const Json* fault = lastEvent(podEvents, {"FailedCreatePodSandBox", "FailedMount", "NetworkNotReady"});
    const bool passed = lastEvent(podEvents, {"Pulling", "Pulled"}) != nullptr;
    const bool newNode = lastEvent(podEvents, {"TriggeredScaleUp", "Nominated"}) != nullptr;
    if (fault != nullptr && !passed && seconds >= (newNode ? longestStartSeconds : stuckSeconds)) {
        throw cannotStart("the node cannot set the pod up: " + reasonIn(*fault), remedy);
    }
    if (seconds >= longestStartSeconds) {
        throw cannotStart("the pod did not start within ten minutes",
                          std::string("Use a smaller image. ") + remedy);
    }
    return false;
}

std::optional<std::string> whyEnded(const Json& pod) {
    const Json& status = pod["status"];
    if (status["phase"].str() == "Failed") {
        std::string why = reasonIn(status);
        for (const Json& container : status["containerStatuses"].items()) {
            why = why.empty() ? container["state"]["terminated"]["reason"].str() : why;
        }
        return why.empty() ? "" : ": " + why;
    }
    const bool ended =
        pod.isNull() || pod["metadata"].has("deletionTimestamp") || status["phase"].str() == "Succeeded";
    return ended ? std::optional<std::string>("") : std::nullopt;
}

Json::Array podsOf(const Kubectl& kubectl, const std::string& run) {
    return kubectl.list(pods, std::string("?labelSelector=") + runLabelName + "%3D" + run).items();
}

Json awaitStart(const Kubectl& kubectl, const std::string& run, const Json& job) {
    using namespace std::chrono;
    const auto eventsOf = [&kubectl](const Json& object) {
        return kubectl.list(events, "?fieldSelector=involvedObject.uid%3D" + object["metadata"]["uid"].str());
    };
    const steady_clock::time_point began = steady_clock::now();
    for (Json pod;;) {
        const int waited = static_cast<int>(duration_cast<seconds>(steady_clock::now() - began).count());
        std::this_thread::sleep_for(milliseconds(waited < 5 ? 300 : 1000));
        if (!pod.isNull()) {
            pod = kubectl.get(pods, pod["metadata"]["name"].str());
            if (hasStarted(pod, waited < unschedulableSeconds ? Json() : eventsOf(pod), waited)) {
                return pod;
            }
        } else if (const Json::Array made = podsOf(kubectl, run); !made.empty()) {
            pod = made.front();
        } else {
            judgeJob(kubectl.place(), eventsOf(job), waited);
        }
    }
}

} // namespace nodgate::kube
