#include "core/base/json.h"

#include "core/base/text.h"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <cstring>

namespace nodgate {
namespace {

/// How many bytes at the start of `text` stand for themselves in a JSON string.
std::size_t plainLength(std::string_view text) {
    const auto isSpecial = [](auto c) { return (c < ' ') | (c == '"') | (c == '\\'); };
    std::size_t at = 0;
    for (; at + sizeof(std::uint64_t) <= text.size(); at += sizeof(std::uint64_t)) {
        using Eight [[gnu::vector_size(8)]] = signed char;
        Eight bytes;
        std::memcpy(&bytes, text.data() + at, sizeof bytes);
        if (std::bit_cast<std::uint64_t>(isSpecial(bytes)) != 0) {
            break;
        }
    }
    while (at < text.size() && isSpecial(static_cast<signed char>(text[at])) == 0) {
        ++at;
    }
    return at;
}

/// How an ASCII character is written in a JSON string.
struct Spelling {
    std::array<char, 7> bytes;
    unsigned char size;
};

constexpr auto spellings = [] {
    constexpr std::string_view digits = "0123456789abcdef";
    std::array<Spelling, 128> table{};
    for (unsigned code = 0; code < table.size(); ++code) {
        const auto byte = static_cast<char>(code);
        if (const auto at = std::string_view("\"\\\n\r\t").find(byte); at != std::string_view::npos) {
            table[code] = {{'\\', std::string_view("\"\\nrt")[at]}, 2};
        } else if (byte < ' ') {
            table[code] = {{'\\', 'u', '0', '0', digits[code >> 4], digits[code & 15]}, 6};
        } else {
            table[code] = {{byte}, 1};
        }
    }
    return table;
}();

/// Writes some ASCII from the start of `text`, and returns how much. In terminal output every few bytes need
/// an escape, so this does not branch on them.
std::size_t appendSpelled(std::string& out, std::string_view text) {
    constexpr std::size_t most = 128;
    std::array<char, most * sizeof(Spelling)> buffer; // Filled below.
    char* end = buffer.data();
    std::size_t count = 0;
    for (const unsigned char byte : text.substr(0, most)) {
        if (byte >= spellings.size()) {
            break;
        }
        std::memcpy(end, &spellings[byte], sizeof(Spelling));
        end += spellings[byte].size;
        ++count;
    }
    out.append(buffer.data(), static_cast<std::size_t>(end - buffer.data()));
    return count;
}

/// Most names of one size differ in their first byte, which takes no call to see.
bool sameKey(const std::string& name, std::string_view key) {
    return name.size() == key.size() && (key.empty() || name.front() == key.front()) && name == key;
}

} // namespace

Json::Json(const Json& other) = default;
Json::Json(Json&& other) noexcept = default;
Json& Json::operator=(const Json& other) = default;
Json& Json::operator=(Json&& other) noexcept = default;
Json::~Json() = default;

Json Json::object(std::initializer_list<Entry> members) {
    Object all;
    all.reserve(members.size());
    for (const Entry& entry : members) {
        all.emplace_back(entry.key, std::move(entry.value));
    }
    return all;
}

Json Json::array(std::initializer_list<Json> items) {
    return Array(items);
}

Json Json::strings(const std::vector<std::string>& items) {
    return Array(items.begin(), items.end());
}

bool Json::boolean(bool fallback) const {
    return isBool() ? std::get<bool>(m_value) : fallback;
}

std::int64_t Json::integer(std::int64_t fallback) const {
    return isInt() ? std::get<std::int64_t>(m_value) : fallback;
}

double Json::number(double fallback) const {
    if (isInt()) {
        return static_cast<double>(integer());
    }
    return isNumber() ? std::get<double>(m_value) : fallback;
}

const std::string& Json::str() const {
    static const std::string none;
    return isString() ? std::get<std::string>(m_value) : none;
}

const Json::Array& Json::items() const {
    static const Array none;
    return isArray() ? std::get<Array>(m_value) : none;
}

const Json::Object& Json::members() const {
    static const Object none;
    return isObject() ? std::get<Object>(m_value) : none;
}

std::vector<std::string> Json::toStrings() const {
    std::vector<std::string> result;
    for (const Json& item : items()) {
        result.push_back(item.str());
    }
    return result;
}

bool Json::has(std::string_view key) const {
    return std::ranges::any_of(members(), [key](const Member& member) { return sameKey(member.first, key); });
}

const Json& Json::operator[](std::string_view key) const {
    static const Json none;
    for (const auto& [name, value] : members()) {
        if (sameKey(name, key)) {
            return value;
        }
    }
    return none;
}

Json& Json::set(std::string_view key, Json value) {
    if (!isObject()) {
        m_value = Object();
    }
    auto& all = std::get<Object>(m_value);
    for (auto& [name, existing] : all) {
        if (sameKey(name, key)) {
            existing = std::move(value);
            return *this;
        }
    }
    if (all.size() == all.capacity()) {
        all.reserve(std::max<std::size_t>(8, 2 * all.size()));
    }
    all.emplace_back(key, std::move(value));
    return *this;
}

Json& Json::push(Json value) {
    if (!isArray()) {
        m_value = Array();
    }
    std::get<Array>(m_value).push_back(std::move(value));
    return *this;
}

bool Json::operator==(const Json& other) const {
    return m_value == other.m_value;
}

void appendJsonString(std::string& out, std::string_view text) {
    out += '"';
    while (!text.empty()) {
        const std::size_t plain = plainLength(text);
        out.append(text.substr(0, plain));
        text.remove_prefix(plain);
        if (text.empty()) {
            break;
        }
        if (static_cast<unsigned char>(text.front()) < 0x80) {
            text.remove_prefix(appendSpelled(out, text));
            continue;
        }
        const CodePoint point = decodeUtf8(text);
        out.append(point.valid ? text.substr(0, point.length) : "\xEF\xBF\xBD");
        text.remove_prefix(point.length);
    }
    out += '"';
}

void Json::dumpTo(std::string& out) const {
    if (isString()) {
        appendJsonString(out, str());
    } else if (isObject()) {
        out += '{';
        for (const Member& member : members()) {
            if (&member != members().data()) {
                out += ',';
            }
            appendJsonString(out, member.first);
            out += ':';
            member.second.dumpTo(out);
        }
        out += '}';
    } else if (isArray()) {
        out += '[';
        for (const Json& item : items()) {
            out += &item == items().data() ? "" : ",";
            item.dumpTo(out);
        }
        out += ']';
    } else if (isNumber() && std::isfinite(number())) {
        std::array<char, 32> digits{};
        char* const end = digits.data() + digits.size();
        const auto written = isInt() ? std::to_chars(digits.data(), end, integer())
                                     : std::to_chars(digits.data(), end, number());
        out.append(digits.data(), written.ptr);
    } else if (isBool()) {
        out += boolean() ? "true" : "false";
    } else {
        out += "null";
    }
}

std::string Json::dump() const {
    std::string out;
    dumpTo(out);
    return out;
}

} // namespace nodgate
