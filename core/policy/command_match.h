#pragma once

#include "core/shell/invocations.h"

/// Whether a rule's `match` covers an invocation. Doubt never widens a policy: a restriction is read
/// generously, and a permission to the letter.
namespace nodgate::policy {

enum class Firing { No, Perhaps, Yes };

/// For an ask or deny rule. `Perhaps` where it depends on words that are known only at run time.
Firing restricts(std::string_view match, const shell::Invocation& invocation);
/// For an allow rule.
bool permits(std::string_view match, const shell::Invocation& invocation);
/// The narrowest short `match` that permits the invocation, such as "git push"; empty if there is none.
std::string matchFor(const shell::Invocation& invocation);
/// The words of a `match`. Quotes keep spaces within a word.
std::vector<std::string> matchWords(std::string_view match);

} // namespace nodgate::policy
