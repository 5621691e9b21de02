#pragma once

#include "core/base/json.h"

#include <optional>

namespace nodgate {

/// In order of gravity, so std::max picks the gravest.
enum class Severity { Low, Medium, High, Critical };

std::string_view severityName(Severity severity);
/// Letter case does not matter.
std::optional<Severity> parseSeverity(std::string_view name);

/// Something that a scanner noticed. It goes into receipts, so it never holds the value that matched.
struct Finding {
    std::string kind;   ///< "secret", "canary", "sensitive", "entropy", "unscannable", "injection", "tool".
    std::string id;     ///< The pattern or rule, such as "github-token".
    std::string where;  ///< Such as "query", "header Cookie" or "body".
    std::string detail; ///< One phrase for people.
    Severity severity = Severity::High;

    /// `{kind, id, where, detail, severity}`.
    Json toJson() const;
    static Finding fromJson(const Json& json);

    bool operator==(const Finding&) const = default;
};

} // namespace nodgate
