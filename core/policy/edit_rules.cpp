// Which files an agent's own tools may change.

#include "core/policy/judgement.h"
#include "core/policy/matching.h"
#include "core/policy/rules.h"

namespace nodgate::policy {
namespace {

bool coversPath(const EditRule& rule, const std::string& path) {
    const bool allows = rule.verdict == Verdict::Allow;
    const std::string read = allows ? path : toLower(path);
    return std::ranges::any_of(rule.paths, [&](const std::string& written) {
        const std::string pattern = allows ? written : toLower(written);
        const bool outside = path.starts_with('/') || path.starts_with("../");
        if (pattern.starts_with('/')) {
            return path.starts_with('/') && globMatches(pattern + "/**", read);
        }
        // As in .gitignore, a pattern with no slash matches at any depth, and a folder covers its content.
        const bool anywhere = pattern.find('/') == std::string::npos || pattern.starts_with("**/");
        return (!outside || (anywhere && !allows)) &&
               globMatches((anywhere ? "/**/" : "/") + pattern + "/**", "/" + read);
    });
}

} // namespace

Decision applyEditRules(const RuleSection<EditRule>& edits, const FileEdit& edit) {
    const Verdict fallback = edits.fallback.value_or(Verdict::Allow);
    if (edit.paths.empty() || contains(edit.paths, "")) {
        return {std::max(fallback, Verdict::Ask), "unparsed",
                "The edit names no file, so no rule can allow it."};
    }
    std::optional<Decision> decision;
    for (const std::string& given : edit.paths) {
        const std::string path = fs::path(given).lexically_normal().string();
        const EditRule* strictest = nullptr;
        for (const EditRule& rule : edits.rules) {
            if (coversPath(rule, path)) {
                keepStrictest(strictest, rule);
            }
        }
        Decision own = ruling(strictest, "edits", fallback, "this edit of " + revealed(elided(path, 200)));
        decision ? combine(*decision, std::move(own)) : void(decision = std::move(own));
    }
    return std::move(*decision);
}

} // namespace nodgate::policy
