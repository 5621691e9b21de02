#pragma once

#include "core/policy/policy.h"

namespace nodgate::skills {

/// Reads a permissions file, or a manifest's `permissions`, into the one form that manifests hold:
/// `{hosts: [{host, ports, methods, paths}], commands, tools, secrets, files: {read, write}}`.
Json readNeeds(std::string_view text, const std::string& file);

/// A need that a policy does not plainly allow.
struct Shortfall {
    Verdict verdict;
    std::string need; ///< Such as "GET api.test:443/".
    std::string rule; ///< What decides against it.
    std::string fix;  ///< A sentence with the rule that is missing.

    std::string words() const;
};

/// Only compares: a skill gains nothing by naming a need. `home` stands for "~" in paths.
std::vector<Shortfall> shortfalls(const Json& needs, const policy::Policy& policy, const fs::path& home);

} // namespace nodgate::skills
