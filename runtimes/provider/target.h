#pragma once

#include "runtimes/process/child.h"

#include <array>

namespace nodgate::provider {

/// The schemes that `nodgate-provider` serves. No program on PATH can take one over.
constexpr std::array<std::string_view, 4> builtInSchemes{"ssh", "k8s", "e2b", "daytona"};
bool isBuiltIn(std::string_view scheme);

/// Where a remote run goes: SCHEME://PLACE. It is shown and stored, so it must hold no secret.
struct Target {
    std::string scheme; ///< In lower case.
    std::string place;  ///< Only the scheme's provider knows what it means. It may be empty.

    /// Throws a bad-input Error. The place holds no white space or control character, and no "-" first.
    static Target parse(std::string_view text);
    std::string text() const { return scheme + "://" + place; }
};

/// The program that serves the target: the built-in one, or `nodgate-provider-SCHEME` on the user's PATH.
/// Throws a cannot-start Error where there is none.
fs::path programFor(const Target& target, const runtime::Environment& userEnvironment);

/// The providers on the user's PATH, by scheme.
std::map<std::string, fs::path> addedPrograms(const runtime::Environment& userEnvironment);

} // namespace nodgate::provider
