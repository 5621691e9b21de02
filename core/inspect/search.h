#pragma once

#include "core/inspect/inspect.h"

namespace nodgate::inspect {

struct Hit {
    Finding finding;       ///< With no `where` yet.
    std::string_view span; ///< The part of the searched text that holds it; empty for "unscannable".
    bool rewritten;        ///< Whether it showed only with separators taken out, or the like.
};

/// Each rewriting is another pass, so a long text gets all of them only at its two ends.
constexpr std::size_t thoroughEnd = 4 << 10;
/// A search stops at so many hits, and adds one of the kind "unscannable".
constexpr std::size_t maxHits = 10'000;

/// Every secret in any reading of `text`.
std::vector<Hit> search(std::string_view text, const Known* known);
/// The same with no decoding.
std::vector<Hit> searchAsSent(std::string_view text, const Known* known);
/// Secrets that lie across the joints of `text`: see rewriting.h.
std::vector<Hit> searchJoined(std::string_view text, const Known* known);

Finding unscannable(std::string_view where, const std::string& why);
/// Adds `finding` unless it repeats one, or there are enough.
void report(std::vector<Finding>& findings, Finding finding, std::string_view where);
/// Reports a split secret, unless the same kind of secret was found whole.
void reportSplit(std::vector<Finding>& findings, Finding finding, std::string_view where);

} // namespace nodgate::inspect
