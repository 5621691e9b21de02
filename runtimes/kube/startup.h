#pragma once

#include "runtimes/kube/kubectl.h"

namespace nodgate::kube {

/// The longest that a pod may take to start, with a new node and the pull of its image.
constexpr int longestStartSeconds = 600;

/// Whether the pod runs. Throws where waiting longer than the `seconds` so far would not help.
bool hasStarted(const Json& pod, const Json& podEvents, int seconds);

/// Nothing while the pod lives. Otherwise what it says of its end, if anything, to be added to a cause.
std::optional<std::string> whyEnded(const Json& pod);

/// The run's pods: one, unless it has not been made yet or is gone.
Json::Array podsOf(const Kubectl& kubectl, const std::string& run);

/// Returns the pod once the Job has made it and it runs.
Json awaitStart(const Kubectl& kubectl, const std::string& run, const Json& job);

} // namespace nodgate::kube
