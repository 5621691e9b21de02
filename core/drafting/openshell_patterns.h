#pragma once

#include "core/drafting/openshell_file.h"

/// OpenShell's patterns as ours. Where the two differ, a pattern that allows comes out matching
/// less, and one that denies matching more.
namespace nodgate::drafting::openshell {

struct Translation {
    Texts patterns; ///< Empty where nothing can be allowed.
    bool exact = true;
};

Translation translatePath(const std::string& glob, Verdict verdict);
/// For names and values, whose `*` is any text here.
Translation translateNames(const Texts& globs, Verdict verdict);
Translation translatePrograms(const Texts& binaries, Verdict verdict);
/// Patterns for the values in which a `*` of `patterns` stands for a dot, which OpenShell's does not.
Texts withDotsInStars(const Texts& patterns);

/// Our narrowest host pattern that covers all that `glob` does.
std::string enclosingHost(const std::string& glob);
bool hostGlobMatches(const std::string& glob, const std::string& host);
/// These two err towards true.
bool hostsMayOverlap(const std::string& left, const std::string& right);
bool pathsMayOverlap(const std::string& left, const std::string& right);
/// Our patterns for paths that both sides match: only such paths for an allow, all of them for a deny.
Translation commonPaths(const Texts& left, const Texts& right, Verdict verdict);

} // namespace nodgate::drafting::openshell
