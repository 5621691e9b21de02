#pragma once

#include "runtimes/provider/target.h"

/// The provider of k8s://CONTEXT/NAMESPACE: docs/kubernetes.md.
namespace nodgate::kube {

struct Place {
    std::string context;
    std::string space; ///< The namespace; fit for a URL as it is.

    /// The namespace follows the last "/", since a context's name may hold any. Throws a bad-input Error.
    static Place of(const provider::Target& target);
};

} // namespace nodgate::kube
