#pragma once

#include "core/policy/policy.h"

namespace nodgate::drafting {

/// A policy that nodgate wrote, for a person to read and keep.
struct Draft {
    policy::Policy policy;
    std::vector<std::string> notes; ///< What was left out or narrowed. They may quote untrusted text.

    /// Adds a note, unless it is there already.
    void note(std::string text);
};

/// Whether a policy file can hold the rule exactly as it is.
bool isWritable(policy::NetworkRule rule);
bool isWritable(const policy::ToolRule& rule);
bool isWritable(const policy::EditRule& rule);
bool isWritable(const policy::ContainerRule& rule);

} // namespace nodgate::drafting
