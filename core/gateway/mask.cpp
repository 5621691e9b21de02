#include "core/gateway/mask.h"

#include "core/base/text.h"
#include "core/inspect/redact.h"

#include <algorithm>

namespace nodgate::gateway {
namespace {

bool isAnyOf(std::string_view word, std::string_view words) {
    return std::ranges::count(split(words, ' '), word) > 0;
}

std::vector<std::string> wordsOfName(std::string_view name) {
    std::vector<std::string> words(1);
    for (std::size_t at = 0; at < name.size(); ++at) {
        const auto letter = static_cast<unsigned char>(name[at]);
        const bool hump = at > 0 && std::isupper(letter) != 0 &&
                          std::islower(static_cast<unsigned char>(name[at - 1])) != 0;
        if ((hump || std::isalpha(letter) == 0) && !words.back().empty()) {
            words.emplace_back();
        }
        if (std::isalpha(letter) != 0) {
            words.back() += static_cast<char>(std::tolower(letter));
        }
    }
    return words;
}

/// A switch, or where a secret is kept, as in AUTH_ENABLED=true and DB_PASSWORD_FILE=/run/secrets/db.
bool isSetting(const std::string& name, const std::string& value) {
    return isAnyOf(toLower(value), "true false yes no on off none null enabled disabled 0 1") ||
           (value.starts_with('/') && isAnyOf(wordsOfName(name).back(), "file path dir sock"));
}

/// Empty where the value is no URL with one.
std::string passwordOfUrl(const std::string& value) {
    const std::size_t scheme = value.find("://");
    const std::size_t end = value.rfind('@');
    const std::size_t colon = scheme == std::string::npos ? scheme : value.find(':', scheme + 3);
    return end != std::string::npos && colon < end ? value.substr(colon + 1, end - colon - 1) : "";
}

bool isLeak(const Finding& finding) {
    return finding.kind != "entropy" && finding.kind != "unscannable";
}

} // namespace

bool namesSecret(std::string_view name) {
    const std::vector<std::string> stems =
        split("password passwd passphrase secret credential apikey accesskey privatekey masterkey", ' ');
    return name != "PWD" && std::ranges::any_of(wordsOfName(name), [&](const std::string& word) {
               return isAnyOf(word, "pw pwd key keys auth authorization salt cookie pat jwt dsn creds") ||
                      word.ends_with("token") || (word.ends_with("pass") && word != "bypass") ||
                      std::ranges::any_of(
                          stems, [&](const std::string& stem) { return word.find(stem) != word.npos; });
           });
}

void Mask::addValue(const std::string& value) {
    std::vector<std::string> spellings = split(value, '\n');
    const std::string quoted = Json(value).dump();
    spellings.insert(spellings.end(), {value, quoted.substr(1, quoted.size() - 2)});
    for (const std::string& spelling : spellings) {
        const std::string text(trimmed(spelling));
        if (text.size() >= shortest && std::ranges::count(m_values, text) == 0) {
            m_values.push_back(text);
        }
    }
    // The scanners ignore letter case, so the password "postgres" would take POSTGRES_DB with it.
    constexpr std::size_t longestWord = 11;
    if (value.size() > longestWord ||
        !std::ranges::all_of(value, [](unsigned char c) { return std::isalpha(c) != 0; })) {
        m_known.addSecret("a secret of the container", value);
    }
}

void Mask::learn(const std::string& name, const std::string& value) {
    addValue(passwordOfUrl(value));
    if (value.empty() || isSetting(name, value)) {
        return;
    }
    if (namesSecret(name)) {
        m_names.push_back(name + "=");
        addValue(value);
        return;
    }
    // Settings within a setting, as in JAVA_OPTS=-Ddb.password=x or a URL's ?token=x.
    for (std::size_t at = 0; at < value.size();) {
        const std::size_t end = std::min(value.find_first_of(" ;&?,", at), value.size());
        const std::string part = value.substr(at, end - at);
        if (const std::size_t equals = part.find('='); equals != std::string::npos) {
            const std::string inner = part.substr(equals + 1);
            if (namesSecret(part.substr(0, equals)) && !isSetting(part.substr(0, equals), inner)) {
                addValue(inner);
            }
        }
        at = end + 1;
    }
}

/// Also covers a value that is too short to look for, or that the engine does not tell.
std::string Mask::withoutAssignments(std::string text) const {
    constexpr std::string_view ends(" \t\r\n\0\"", 6);
    for (const std::string& name : m_names) {
        std::string rest;
        std::size_t done = 0;
        for (std::size_t at = 0; (at = text.find(name, done)) != std::string::npos;) {
            const std::size_t start = at + name.size();
            const std::size_t end = std::min(text.find_first_of(ends, start), text.size());
            rest.append(text, done, start - done).append(end == start ? "" : marker);
            done = end;
        }
        text = rest.append(text, done);
    }
    return text;
}

std::string Mask::word(std::string_view raw) const {
    // All places are found before any is changed, since values may overlap.
    std::vector<bool> covered(raw.size());
    for (const std::string& value : m_values) {
        for (std::size_t at = 0, done = 0; (at = raw.find(value, at)) != std::string_view::npos; ++at) {
            for (done = std::max(done, at); done < at + value.size(); ++done) {
                covered[done] = true;
            }
        }
    }
    const std::string masked = m_run.mask(raw);
    std::string shown;
    for (std::size_t at = 0; at < raw.size(); ++at) {
        if (!covered[at]) {
            shown += masked[at];
        } else if (at == 0 || !covered[at - 1]) {
            shown += marker;
        }
    }
    const bool leaks = shown.size() >= inspect::Known::shortest &&
                       std::ranges::any_of(inspect::redactText(shown, "output", &m_known).remaining, isLeak);
    return leaks ? "[withheld: it holds a secret]" : shown;
}

std::string Mask::text(std::string_view raw) const {
    return withoutAssignments(word(raw));
}

Json Mask::json(const Json& raw) const {
    Json shown = raw.isString()   ? Json(text(raw.str()))
                 : raw.isArray()  ? Json::array()
                 : raw.isObject() ? Json::object()
                                  : raw;
    for (const Json& item : raw.items()) {
        shown.push(json(item));
    }
    for (const auto& [key, value] : raw.members()) {
        shown.set(text(key), json(value));
    }
    return shown;
}

} // namespace nodgate::gateway
