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
        R"((?i)(api|access|private|license)[-_]?key|token($|[^s])|secret|passw|passphrase|credential|authorization|bearer|cookie|(^|[-_])(key|pat|pin|pwd|pass|auth|jwt|dsn)$)");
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

/// Hosted MCP servers hand out addresses that have the key in their path.
std::string withoutKeysInPath(const std::string& text) {
    static const RE2 address(R"(https?://\S+)");
    static const RE2 token(R"([\w=+%-]{24,})");
    static const RE2 mixed(R"((\d[a-zA-Z].*){3})");
    if (!RE2::FullMatch(text, address)) {
        return text;
    }
    std::vector<std::string> parts = split(text, '/');
    for (std::size_t index = 3; index < parts.size(); ++index) {
        const std::string name = parts[index].substr(0, parts[index].find('?'));
        if (RE2::FullMatch(name, token) && RE2::PartialMatch(name, mixed)) {
            parts[index].replace(0, name.size(), leftOut);
        }
    }
    return join(parts, "/");
}

/// Whether `word`, on a command line after `option`, is or holds a credential.
bool passesCredential(const std::string& option, const std::string& word) {
    static const RE2 setting(R"(([\w-]+)(?:=|: *)(.+))");
    static const RE2 setter("-e|--env|-H|--header");
    if (std::string name, value; RE2::FullMatch(word, setting, &name, &value) &&
                                 (RE2::FullMatch(option, setter) || namesCredential(name))) {
        return !isReference(value) && !isPlainSwitch(name, value);
    }
    return option.starts_with('-') && option.find('=') == std::string::npos && namesCredential(option) &&
           !word.starts_with('-') && !isReference(word);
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
        text = withoutKeysInPath(text);
        RE2::GlobalReplace(&text, assigned, std::string("\\1") + leftOut);
        return inspect::redactText(text, "settings", &known).remaining.empty() ? text : leftOut;
    }

    Json ofArray(const Json& array, const std::string& path) {
        Json kept = Json::array();
        std::string before;
        for (const Json& item : array.items()) {
            const std::string& word = item.str();
            if (item.isString() && passesCredential(before, word)) {
                removed.push_back(path);
                kept.push(leftOut);
            } else {
                kept.push(of(item, path));
            }
            before = word;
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
            const bool texts = !value.str().empty() || std::ranges::any_of(value.items(), &Json::isString);
            const bool suspect = open ? !isPlainSwitch(key, value) : texts && namesCredential(key);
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
