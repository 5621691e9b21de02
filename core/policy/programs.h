#pragma once

#include "core/policy/policy.h"

namespace nodgate::policy {

/// What a live run gives as an action's program where it cannot tell. It meets every rule that asks or
/// denies, and none with `programs` that allows. An empty one, as in `check`, meets them all.
constexpr std::string_view unknownProgram = "?";
/// Stands between several names of one program, such as an interpreter and its script.
constexpr char programSeparator = '\0';

inline bool namesPrograms(const Network& network) {
    for (const NetworkRule& rule : network.rules) {
        if (!rule.programs.empty()) {
            return true;
        }
    }
    return false;
}

inline bool namesPrograms(const Policy& policy) {
    for (const Ceiling& ceiling : policy.ceilings) {
        if (namesPrograms(ceiling.rules->network)) {
            return true;
        }
    }
    return namesPrograms(policy.network);
}

} // namespace nodgate::policy
