#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/text.h"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <limits>

namespace nodgate {
namespace {

/// Receives nlohmann's SAX events. Two parsers that disagree on a duplicate key would let a
/// message mean different things to the gate and to its receiver, so duplicates are refused.
class JsonBuilder {
public:
    Json result;

    bool null() { return add(nullptr); }
    bool boolean(bool value) { return add(value); }
    bool number_integer(std::int64_t value) { return add(value); }
    bool number_unsigned(std::uint64_t value) {
        constexpr auto largest = static_cast<std::uint64_t>(std::numeric_limits<std::int64_t>::max());
        return add(value > largest ? Json(static_cast<double>(value)) : Json(value));
    }
    bool number_float(double value, const std::string& /*text*/) { return add(value); }
    bool string(std::string& value) { return add(std::move(value)); }
    static bool binary(nlohmann::json::binary_t& /*value*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(true); }
    bool start_array(std::size_t /*size*/) { return open(false); }

    bool key(std::string& name) {
        m_open.back().members.emplace_back(std::move(name), nullptr);
        return true;
    }

    bool end_object() {
        Json::Object members = std::move(m_open.back().members);
        m_open.pop_back();
        m_names.clear();
        for (const auto& member : members) {
            m_names.emplace_back(member.first);
        }
        std::ranges::sort(m_names);
        if (const auto twice = std::ranges::adjacent_find(m_names); twice != m_names.end()) {
            throw badInput("the JSON key \"" + revealed(elided(*twice, 60)) + "\" appears twice");
        }
        return add(std::move(members));
    }

    bool end_array() {
        Json::Array items = std::move(m_open.back().items);
        m_open.pop_back();
        return add(std::move(items));
    }

    [[noreturn]] static bool parse_error(std::size_t position, const std::string& /*token*/,
                                         const nlohmann::json::exception& /*error*/) {
        throw badInput("malformed JSON at byte " + std::to_string(position));
    }

private:
    struct Container {
        bool isObject;
        Json::Object members;
        Json::Array items;
    };

    bool open(bool isObject) {
        if (m_open.size() >= Json::maxDepth) {
            throw badInput("JSON nested deeper than " + std::to_string(Json::maxDepth) + " levels");
        }
        m_open.push_back({isObject, {}, {}});
        return true;
    }

    bool add(Json value) {
        if (m_open.empty()) {
            result = std::move(value);
        } else if (m_open.back().isObject) {
            m_open.back().members.back().second = std::move(value);
        } else {
            m_open.back().items.push_back(std::move(value));
        }
        return true;
    }

    std::vector<Container> m_open;
    std::vector<std::string_view> m_names;
};

} // namespace

Json Json::parse(std::string_view text) {
    // nlohmann takes a NUL for the end of the input and would ignore what follows it.
    if (const auto nul = text.find('\0'); nul != std::string_view::npos) {
        throw badInput("malformed JSON at byte " + std::to_string(nul + 1));
    }
    JsonBuilder builder;
    nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder);
    return std::move(builder.result);
}

} // namespace nodgate
