#include "core/cdp/envelope.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <charconv>

namespace nodgate::cdp {
namespace {

bool isNameCharacter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '.' ||
           c == '-' || c == '_';
}

/// Finds where values end. Chromium's parser takes comments, in which a member could hide, and its
/// pipe ends a message at a NUL. So both are refused.
class Skimmer {
public:
    explicit Skimmer(std::string_view text) : m_text(text) {}

    bool atEnd() {
        m_at = std::min(m_text.find_first_not_of(blanks, m_at), m_text.size());
        return m_at == m_text.size();
    }

    bool take(char wanted) {
        const bool there = !atEnd() && m_text[m_at] == wanted;
        m_at += there ? 1 : 0;
        return there;
    }

    void require(bool condition) const {
        if (!condition) {
            throw badInput("malformed JSON at byte " + std::to_string(m_at));
        }
    }

    std::string_view value() {
        require(!atEnd());
        const std::size_t start = m_at;
        if (isNameCharacter(m_text[m_at])) {
            while (m_at < m_text.size() && (isNameCharacter(m_text[m_at]) || m_text[m_at] == '+')) {
                ++m_at;
            }
            return m_text.substr(start, m_at - start);
        }
        require(std::string_view("{[\"").find(m_text[m_at]) != std::string_view::npos);
        std::size_t depth = 0;
        do {
            const char c = next();
            if (c == '"') {
                skipString();
            } else if (c == '{' || c == '[') {
                ++depth;
            } else if (c == '}' || c == ']') {
                --depth;
            } else {
                require(isNameCharacter(c) || c == ',' || c == ':' || c == '+' ||
                        blanks.find(c) != std::string_view::npos);
            }
        } while (depth > 0);
        return m_text.substr(start, m_at - start);
    }

private:
    static constexpr std::string_view blanks = " \t\r\n";

    char next() {
        require(m_at < m_text.size() && m_text[m_at] != '\0');
        return m_text[m_at++];
    }

    void skipString() {
        for (char c = next(); c != '"'; c = next()) {
            if (c == '\\') {
                next();
            }
        }
    }

    std::string_view m_text;
    std::size_t m_at = 0;
};

std::string nameIn(std::string_view value, const char* key) {
    if (value == "null") {
        return {};
    }
    if (!value.starts_with('"') || value.size() > 256 ||
        !std::ranges::all_of(value.substr(1, value.size() - 2), isNameCharacter)) {
        throw badInput(std::string("\"") + key + "\" is not a plain name");
    }
    return std::string(value.substr(1, value.size() - 2));
}

std::string objectIn(std::string_view value, const char* key) {
    if (value != "null" && !value.starts_with('{')) {
        throw badInput(std::string("\"") + key + "\" is not an object");
    }
    return value == "null" ? "" : std::string(value);
}

/// The code unit of a \uXXXX at the start of `text`; 0 where there is none.
unsigned escapedUnit(std::string_view text) {
    unsigned unit = 0;
    if (text.size() >= 6 && text.starts_with("\\u")) {
        std::from_chars(text.data() + 2, text.data() + 6, unit, 16);
    }
    return unit;
}

} // namespace

Envelope Envelope::parse(std::string_view text) {
    Skimmer skimmer(text);
    Envelope envelope;
    skimmer.require(skimmer.take('{'));
    do {
        const std::string_view key = skimmer.value();
        skimmer.require(key.starts_with('"') && skimmer.take(':'));
        const std::string_view value = skimmer.value();
        if (key == R"("id")") {
            envelope.id = parseInteger(value);
        } else if (key == R"("method")") {
            envelope.method = nameIn(value, "method");
        } else if (key == R"("sessionId")") {
            envelope.session = nameIn(value, "sessionId");
        } else if (key == R"("params")") {
            envelope.params = objectIn(value, "params");
        } else if (key == R"("result")") {
            envelope.result = objectIn(value, "result");
        } else if (key == R"("error")") {
            envelope.error = objectIn(value, "error");
        }
    } while (skimmer.take(','));
    skimmer.require(skimmer.take('}') && skimmer.atEnd());
    return envelope;
}

std::string Envelope::text() const {
    std::string out;
    out.reserve(params.size() + result.size() + error.size() + 128);
    const auto add = [&out](const char* key, std::string_view value) {
        if (!value.empty()) {
            out.append(out.empty() ? "{\"" : ",\"").append(key).append("\":").append(value);
        }
    };
    add("id", id ? std::to_string(*id) : "");
    add("method", method.empty() ? "" : '"' + method + '"');
    add("params", params);
    add("result", result);
    add("error", error);
    add("sessionId", session.empty() ? "" : '"' + session + '"');
    out += out.empty() ? "{}" : "}";
    return out;
}

Json readJson(std::string_view text) {
    std::string mended(text);
    for (std::size_t at = text.find('\\'); at < text.size(); at = text.find('\\', at + 2)) {
        const unsigned unit = escapedUnit(text.substr(at));
        if ((unit & 0xFC00) == 0xD800 && (escapedUnit(text.substr(at + 6)) & 0xFC00) == 0xDC00) {
            at += 6;
        } else if ((unit & 0xF800) == 0xD800) {
            mended.replace(at + 2, 4, "fffd");
        }
    }
    try {
        return Json::parse(mended);
    } catch (const Error&) {
        return {};
    }
}

} // namespace nodgate::cdp
