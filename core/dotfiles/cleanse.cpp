#include "core/dotfiles/cleanse.h"

#include "core/base/text.h"
#include "core/inspect/redact.h"
#include "core/policy/glob.h"

#include <re2/re2.h>

#include <algorithm>

namespace nodgate::dotfiles {
namespace {

constexpr const char* leftOut = "[redacted]";

/// The name of a variable or a file in place of a value.
bool isReference(const std::string& text) {
    static const RE2 pattern(R"((?i)(bearer )?(\$\{\w+\}|\$(?-i:[A-Z_][A-Z0-9_]*)|\{env:\w+\}))");
    return RE2::FullMatch(text, pattern);
}

bool namesCredential(const std::string& key) {
    static const RE2 pattern(
        R"((?i)(api|access|private|license)[-_]?key|token($|[^s])|secret|passw|passphrase|credential|authorization|bearer|cookie|[-_](key|pat|pin|pwd)$)");
    static const RE2 variable(R"((?i)env[-_]?(var|key)$|store$)");
    return RE2::PartialMatch(key, pattern) && !RE2::PartialMatch(key, variable);
}

/// Anything in such a block may be a credential under any name, so only what plainly is none stays.
bool isOpenBlock(const std::string& key) {
    static const RE2 pattern("(?i)env|environment|set|(http_)?headers|query_params");
    return RE2::FullMatch(key, pattern);
}

bool isPlainSwitch(const std::string& key, const Json& value) {
    static const RE2 pattern(R"((?i)\d{0,6}|true|false)");
    return key.ends_with("_MODEL") ||
           (!namesCredential(key) && RE2::FullMatch(value.isString() ? value.str() : value.dump(), pattern));
}

struct Cleanser {
    const std::vector<std::string>& drop;
    const inspect::Known& known;
    std::vector<std::string>& removed;

    /// Credentials inside an address, a header or a command line.
    std::string scrubbed(std::string text) const {
        static const RE2 login(R"(://[^/@\s]*:[^/@\s]+@|://[^/@\s]{16,}@)");
        static const RE2 assigned(
            R"((?i)((?:key|token|secret|password|auth|authorization|sig)(?:=|: *)(?:bearer +|basic +)?|--[\w-]*(?:key|token|secret|password) +)[^\s&"'$*{]{8,})");
        RE2::GlobalReplace(&text, login, "://");
        RE2::GlobalReplace(&text, assigned, std::string("\\1") + leftOut);
        return inspect::redactText(text, "settings", &known).remaining.empty() ? text : leftOut;
    }

    Json ofArray(const Json& array, const std::string& path) {
        Json kept = Json::array();
        bool follows = false;
        for (const Json& item : array.items()) {
            const std::string& word = item.str();
            if (follows && item.isString() && !word.starts_with('-') && !isReference(word)) {
                removed.push_back(path);
                kept.push(leftOut);
            } else {
                kept.push(of(item, path));
            }
            follows = word.starts_with('-') && word.find('=') == std::string::npos && namesCredential(word);
        }
        return kept;
    }

    Json ofObject(const Json& object, const std::string& path, bool open) {
        Json kept = Json::object();
        for (const auto& [key, value] : object.members()) {
            const std::string inner = path.empty() ? key : join({path, key}, ".");
            if (std::ranges::any_of(
                    drop, [&](const std::string& each) { return policy::wildcardMatches(each, inner); })) {
                continue;
            }
            const bool suspect =
                open ? !isPlainSwitch(key, value) : !value.str().empty() && namesCredential(key);
            if (suspect && !isReference(value.str())) {
                removed.push_back(inner);
            } else {
                kept.set(key, of(value, inner, isOpenBlock(key)));
            }
        }
        return kept;
    }

    Json of(const Json& value, const std::string& path, bool open = false) {
        if (!value.isString()) {
            return value.isObject()  ? ofObject(value, path, open)
                   : value.isArray() ? ofArray(value, path)
                                     : value;
        }
        std::string text = scrubbed(value.str());
        if (text != value.str()) {
            removed.push_back(path);
        }
        return text;
    }
};

} // namespace

Json cleansed(const Json& settings, const std::vector<std::string>& drop, const inspect::Known& known,
              std::vector<std::string>& removed) {
    return Cleanser{drop, known, removed}.of(settings, {});
}

} // namespace nodgate::dotfiles
