#include "runtimes/kube/place.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace nodgate::kube {

Place Place::of(const provider::Target& target) {
    const auto fault = [&target](const std::string& why) {
        return badInput("the remote target \"" + elided(target.text(), 100) + "\" " + why,
                        "Write k8s://CONTEXT/NAMESPACE; `kubectl config get-contexts` lists the contexts.");
    };
    // No default: the current context may change between a run's start and its clean-up.
    const std::size_t slash = target.place.rfind('/');
    if (slash == std::string::npos || slash == 0) {
        throw fault("does not name both a context and a namespace");
    }
    Place place{target.place.substr(0, slash), target.place.substr(slash + 1)};
    if (place.space.empty() || place.space.size() > 63 || place.space.front() == '-' ||
        place.space.back() == '-' ||
        place.space.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
        throw fault("does not end in a namespace, which is 1 to 63 of a-z, 0-9 and inner \"-\"");
    }
    return place;
}

} // namespace nodgate::kube
