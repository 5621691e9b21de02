// What ceilings take from the files and secrets that a run's permissions have read in.

#include "app/daemon/environment.h"
#include "app/daemon/planning/permissions.h"
#include "core/policy/ceiling.h"

#include <algorithm>

namespace nodgate::server {

std::vector<std::string> Permissions::obeyCeilings(const runtime::Environment& environment) {
    if (policy.ceilings.empty()) {
        return {};
    }
    std::vector<std::string> notes = policy::narrow(policy);
    const auto place = [&environment](const std::string& path) {
        return fs::weakly_canonical(expandHome(path, environment));
    };
    std::ranges::move(policy::narrowMounts(policy, place), std::back_inserter(notes));
    readTrust(environment);
    for (BoundSecret& bound : secrets) {
        const policy::Secret left =
            policy::narrowed(policy, {bound.env, bound.hosts, true, bound.headers}, bound.agentsOwn);
        bound.hosts = left.hosts;
        bound.headers = left.headers;
    }
    return notes;
}

} // namespace nodgate::server
