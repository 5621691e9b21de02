#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

namespace nodgate {

/// A JSON value whose objects keep their members in order.
///
/// Readers never throw: a missing member or a wrong type reads as null, "", 0, false or empty.
/// Where that difference matters, ask with has() or is...() first.
class Json {
public:
    using Array = std::vector<Json>;
    using Member = std::pair<std::string, Json>;
    using Object = std::vector<Member>;

    static constexpr std::size_t maxDepth = 64;

    Json() = default;
    Json(std::nullptr_t) {}
    Json(double value) : m_value(value) {}
    Json(const char* value) : m_value(std::string(value)) {}
    Json(std::string_view value) : m_value(std::string(value)) {}
    Json(std::string value) : m_value(std::move(value)) {}
    Json(Array value) : m_value(std::move(value)) {}
    Json(Object value) : m_value(std::move(value)) {}
    template <typename Number, typename = std::enable_if_t<std::is_integral_v<Number>>>
    Json(Number value) {
        if constexpr (std::is_same_v<Number, bool>) {
            m_value = value;
        } else {
            m_value = static_cast<std::int64_t>(value);
        }
    }
    Json(const Json& other);
    Json(Json&& other) noexcept;
    Json& operator=(const Json& other);
    Json& operator=(Json&& other) noexcept;
    ~Json();

    struct Entry;
    static Json object(std::initializer_list<Entry> members);
    static Json object() { return Object(); }
    static Json array(std::initializer_list<Json> items = {});
    static Json strings(const std::vector<std::string>& items);

    /// Throws a bad-input Error for malformed text, a duplicate key or nesting past maxDepth.
    static Json parse(std::string_view text);

    /// One line with no spaces. Bytes that are not UTF-8 become U+FFFD.
    std::string dump() const;
    void dumpTo(std::string& out) const;

    bool isNull() const { return std::holds_alternative<std::monostate>(m_value); }
    bool isBool() const { return std::holds_alternative<bool>(m_value); }
    bool isInt() const { return std::holds_alternative<std::int64_t>(m_value); }
    bool isNumber() const { return isInt() || std::holds_alternative<double>(m_value); }
    bool isString() const { return std::holds_alternative<std::string>(m_value); }
    bool isArray() const { return std::holds_alternative<Array>(m_value); }
    bool isObject() const { return std::holds_alternative<Object>(m_value); }

    bool boolean(bool fallback = false) const;
    std::int64_t integer(std::int64_t fallback = 0) const;
    double number(double fallback = 0) const;
    const std::string& str() const;
    const Array& items() const;
    const Object& members() const;
    std::vector<std::string> toStrings() const;

    bool has(std::string_view key) const;
    const Json& operator[](std::string_view key) const;

    /// Adds or replaces a member; anything but an object becomes an empty one first.
    Json& set(std::string_view key, Json value);
    /// Appends an item; anything but an array becomes an empty one first.
    Json& push(Json value);

    bool operator==(const Json& other) const;

private:
    std::variant<std::monostate, bool, std::int64_t, double, std::string, Array, Object> m_value;
};

/// A member in the list that Json::object() takes, whose value it moves and need not copy.
struct Json::Entry {
    std::string_view key;
    mutable Json value;
};

/// Appends `text` as a quoted JSON string, as Json::dump() writes it.
void appendJsonString(std::string& out, std::string_view text);

} // namespace nodgate
