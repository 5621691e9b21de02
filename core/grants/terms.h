#pragma once

#include "core/base/json.h"

namespace nodgate::grants {

/// One thing that is allowed, or needed.
struct Permit {
    /// A policy's section: "network", "tools", "sql", "commands" or "edits". Or "messages", for what
    /// passes inside an open exchange, or "exact", for one digest.
    std::string section;
    /// The keys of that section's rules, and `at` for a place that they cannot name.
    Json conditions;

    /// Values are compared letter for letter, so a permit never covers more than it reads as.
    bool covers(const Permit& need) const;
    bool operator==(const Permit&) const = default;
};

/// What a grant allows, or what a request would need one to allow.
struct Terms {
    std::vector<Permit> permits;
    /// The rules whose asks it answers, by their text, since their numbers shift.
    std::vector<std::string> under;
    std::vector<std::string> findings;

    /// As lines of a policy file, with a comment for what a policy cannot say.
    std::string rule() const;
    std::string words() const;

    Json toJson() const;
    /// Throws where anything is missing or unknown.
    static Terms fromJson(const Json& json);
    bool operator==(const Terms&) const = default;
};

} // namespace nodgate::grants
