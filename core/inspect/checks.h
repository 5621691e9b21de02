#pragma once

#include "core/scan/matcher.h"

/// The tests that follow a pattern's match, named by `check` in secrets.yaml and accounts.yaml.
namespace nodgate::inspect {

const scan::Matcher& secretMatcher();
const scan::Matcher& accountMatcher();

/// For a match in `text` as it stands: all of the secret, or nothing for a false alarm.
std::string_view confirmed(const scan::Match& match, std::string_view text);

/// For a match that appeared only when `text` was rewritten, as by taking separators out. `origin` is
/// the part of `text` that it came from. Rewriting makes chance matches, so this asks for more.
bool confirmedRewritten(const scan::Match& match, std::string_view origin, std::string_view text);

/// `origin`, with the further pieces of its token that follow in `text`.
std::string_view withLaterPieces(std::string_view origin, std::string_view text);

} // namespace nodgate::inspect
