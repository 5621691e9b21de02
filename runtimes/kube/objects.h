#pragma once

#include "runtimes/provider/messages.h"

/// The objects of a run. The Job owns the pod, and the pod its policy, so the cluster's own controllers
/// remove them all where nodgate never comes back.
namespace nodgate::kube {

constexpr const char* containerName = "agent";
constexpr const char* runLabelName = "nodgate/run";
constexpr const char* privateFolder = "/.nodgate";
/// When the Job was made, in seconds by the clock of the machine that renews it.
constexpr const char* madeAnnotation = "nodgate/made";

/// The name of the run's Job and deny-all policy.
std::string nameOf(const std::string& run);
std::string controlNameOf(const std::string& run);

/// The order with the defaults filled in. Throws where it asks for what a pod cannot be.
provider::Order completed(provider::Order order);

/// It starts no pod until its parallelism is raised, but its deadline runs at once. A Job's deadline can
/// be renewed, where a pod's own can only be shortened.
Json runJob(const std::string& run, const provider::Order& order, std::int64_t now, std::int64_t seconds);
Json denyAllPolicy(const std::string& run, const Json& job);
/// Lets the pod use the API's TCP ports, until the network check has seen it do so.
Json controlPolicy(const std::string& run, const Json& job, std::int64_t apiPort);

/// The `ownerReferences` that name an object which the cluster has made.
Json ownedBy(const Json& owner);

/// A warning for each container or volume that admission added to the pod.
std::vector<std::string> additions(const Json& asked, const Json& admitted);

} // namespace nodgate::kube
