#include "app/provider/adapters.h"

#include "runtimes/kube/kube.h"

[[maybe_unused]] static const bool kubeAdded = nodgate::provider::add("k8s", nodgate::kube::makeProvider);
