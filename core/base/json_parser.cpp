#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/lookalikes.h"
#include "core/base/text.h"

#include <boost/json/basic_parser_impl.hpp>
#include <boost/json/src.hpp>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>

namespace nodgate {
namespace {

/// Two bytes of text make a value that takes a hundred while it is read, so a limit on the text is not
/// enough.
constexpr std::size_t mostJsonValues = 4'000'000;

Error malformedAt(std::string_view text, std::size_t offset) {
    const Lookalike* const slip =
        offset < text.size() ? lookalikeOf(decodeUtf8(text.substr(offset)).value) : nullptr;
    return badInput("malformed JSON at byte " + std::to_string(offset + 1) +
                    (slip != nullptr ? std::string(": ") + slip->name : ""));
}

/// Receives Boost.JSON's events. Two parsers that disagree on a duplicate key would let a
/// message mean different things to the gate and to its receiver, so duplicates are refused.
class JsonBuilder {
public:
    using Text = boost::json::string_view;
    using Code = boost::system::error_code;

    static constexpr std::size_t max_array_size = SIZE_MAX;
    static constexpr std::size_t max_object_size = SIZE_MAX;
    static constexpr std::size_t max_string_size = SIZE_MAX;
    static constexpr std::size_t max_key_size = SIZE_MAX;

    explicit JsonBuilder(std::string_view text) : m_text(text) { m_values.reserve(32); }

    Json takeResult() { return std::move(m_values.back().second); }

    bool on_null(Code&) { return add(nullptr); }
    bool on_bool(bool value, Code&) { return add(value); }
    bool on_int64(std::int64_t value, Text, Code&) { return add(value); }
    bool on_uint64(std::uint64_t value, Text, Code&) { return add(static_cast<double>(value)); }

    /// Boost's own value may be off in the last digit, so a number would not survive a round trip.
    bool on_double(double rough, Text digits, Code&) {
        double value = 0;
        if (std::from_chars(digits.begin(), digits.end(), value).ec != std::errc()) {
            if (!(std::abs(rough) < 1)) {
                throw malformedAt(m_text, digits.end() - m_text.data() - 1);
            }
            value = std::copysign(0, rough);
        }
        return add(value);
    }

    bool on_string_part(Text part, std::size_t, Code&) {
        m_parts.append(part.data(), part.size());
        return true;
    }
    bool on_key_part(Text part, std::size_t size, Code& code) { return on_string_part(part, size, code); }
    bool on_string(Text last, std::size_t, Code&) { return add(whole(last)); }
    bool on_key(Text last, std::size_t, Code&) {
        m_values.emplace_back(whole(last), nullptr);
        m_named = true;
        return true;
    }

    bool on_object_begin(Code&) { return open(); }
    bool on_array_begin(Code&) { return open(); }

    bool on_object_end(std::size_t count, Code&) {
        const auto first = m_values.end() - static_cast<std::ptrdiff_t>(count);
        Json::Object members(std::make_move_iterator(first), std::make_move_iterator(m_values.end()));
        refuseDuplicates(members);
        return close(count, std::move(members));
    }

    bool on_array_end(std::size_t count, Code&) {
        Json::Array items;
        items.reserve(count);
        for (Json::Member& value : std::span(m_values).last(count)) {
            items.push_back(std::move(value.second));
        }
        return close(count, std::move(items));
    }

    static bool on_document_begin(Code&) { return true; }
    static bool on_document_end(Code&) { return true; }
    // The text is given whole, so a number comes in parts only where it is cut short. Comments are off.
    static bool on_number_part(Text, Code&) { return true; }
    static bool on_comment_part(Text, Code&) { return false; }
    static bool on_comment(Text, Code&) { return false; }

private:
    std::string whole(Text last) {
        return m_parts.empty() ? std::string(last.data(), last.size())
                               : std::move(std::exchange(m_parts, {}).append(last.data(), last.size()));
    }

    bool add(Json value) {
        if (++m_count > mostJsonValues) {
            throw badInput("JSON with more than " + std::to_string(mostJsonValues) + " values");
        }
        if (std::exchange(m_named, false)) {
            m_values.back().second = std::move(value);
        } else {
            m_values.emplace_back(std::string(), std::move(value));
        }
        return true;
    }

    /// A null keeps the container's place, below its values.
    bool open() {
        if (++m_depth > Json::maxDepth) {
            throw badInput("JSON nested deeper than " + std::to_string(Json::maxDepth) + " levels");
        }
        return add(nullptr);
    }

    bool close(std::size_t count, Json container) {
        --m_depth;
        m_values.resize(m_values.size() - count);
        m_values.back().second = std::move(container);
        return true;
    }

    void refuseDuplicates(const Json::Object& members) {
        m_names.clear();
        m_names.reserve(members.size());
        for (const auto& member : members) {
            m_names.emplace_back(member.first);
        }
        // Sizes first, since they tell most names apart with no call.
        std::ranges::sort(m_names, [](std::string_view left, std::string_view right) {
            return left.size() != right.size() ? left.size() < right.size() : left < right;
        });
        if (const auto twice = std::ranges::adjacent_find(m_names); twice != m_names.end()) {
            throw badInput("the JSON key \"" + revealed(elided(*twice, 60)) + "\" appears twice");
        }
    }

    std::string_view m_text;
    std::vector<Json::Member> m_values; ///< Of all open containers. An array's have no name.
    std::string m_parts;
    std::vector<std::string_view> m_names;
    std::size_t m_depth = 0;
    std::size_t m_count = 0;
    bool m_named = false; ///< The last of the values has only its name yet.
};

} // namespace

Json Json::parse(std::string_view text) {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    const std::size_t start = text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0;
    boost::json::parse_options options;
    options.max_depth = maxDepth + 1;
    boost::json::basic_parser<JsonBuilder> parser(options, text);
    JsonBuilder::Code failure;
    const std::size_t end =
        start + parser.write_some(false, text.data() + start, text.size() - start, failure);
    if (failure || end != text.size()) {
        throw malformedAt(text, end);
    }
    return parser.handler().takeResult();
}

} // namespace nodgate
