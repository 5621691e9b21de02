#pragma once

#include "runtimes/kube/kubectl.h"
#include "runtimes/provider/messages.h"

namespace nodgate::kube {

/// Whether a label selector selects these labels. An operator that is not known here selects.
bool selects(const Json& selector, const Json& labels);

/// The names of the policies that let any traffic into or out of the pod. Policies only add up, so
/// one of these defeats deny-all.
std::vector<std::string> openings(const Json& allPolicies, const Json& pod);

/// Sees the pod connect to the cluster's API address, removes the control policy that let it, and sees
/// whether it still can. The control policy is gone unless this throws.
provider::Assurance shutNetwork(const Kubectl& kubectl, const std::string& run, const std::string& podName);

} // namespace nodgate::kube
