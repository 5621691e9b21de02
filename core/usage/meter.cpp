#include "core/usage/meter.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::usage {
namespace {

/// Inside a string the quote would be escaped, so the model's own words rarely come this far.
constexpr std::string_view keyStart = "\"usage";
constexpr std::size_t longestKey = 32;
constexpr std::size_t longestObject = 8 << 10;
constexpr std::int64_t largestCount = std::int64_t{1} << 50;

/// Where one API reports its counts: each is the sum of these members of the object under `key`.
struct Shape {
    std::string_view key;
    std::string_view input;
    std::string_view output;
    std::string_view cached;
};

constexpr Shape shapes[] = {
    // Anthropic Messages, and OpenAI Responses.
    {"usage", "input_tokens cache_read_input_tokens cache_creation_input_tokens", "output_tokens",
     "cache_read_input_tokens input_tokens_details.cached_tokens"},
    // OpenAI Chat Completions, which most other providers follow.
    {"usage", "prompt_tokens", "completion_tokens", "prompt_tokens_details.cached_tokens"},
    // Gemini.
    {"usageMetadata", "promptTokenCount toolUsePromptTokenCount", "candidatesTokenCount thoughtsTokenCount",
     "cachedContentTokenCount"},
};

std::int64_t bounded(std::int64_t count) {
    return std::clamp<std::int64_t>(count, 0, largestCount);
}

std::int64_t sumOf(const Json& object, std::string_view members) {
    std::int64_t sum = 0;
    for (const std::string& path : split(members, ' ')) {
        const Json* value = &object;
        for (const std::string& name : split(path, '.')) {
            value = &(*value)[name];
        }
        sum += bounded(value->integer());
    }
    return sum;
}

/// The length of the object that `text` begins with; 0 where it has no end yet. Usage holds no braces in
/// strings.
std::size_t objectLength(std::string_view text) {
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        depth += text[at] == '{' ? 1 : text[at] == '}' ? -1 : 0;
        if (depth == 0) {
            return at + 1;
        }
    }
    return 0;
}

} // namespace

Tokens& Tokens::operator+=(const Tokens& other) {
    return *this = {bounded(input + other.input), bounded(output + other.output),
                    bounded(cached + other.cached)};
}

Json Tokens::toJson() const {
    return Json::object({{"input", input}, {"output", output}, {"cached", cached}});
}

Tokens Tokens::fromJson(const Json& json) {
    return {bounded(json["input"].integer()), bounded(json["output"].integer()),
            bounded(json["cached"].integer())};
}

void Meter::feed(std::string_view text) {
    m_held.append(text);
    std::string_view rest = m_held;
    for (std::size_t at = rest.find(keyStart); at != std::string_view::npos; at = rest.find(keyStart)) {
        rest.remove_prefix(at);
        const std::string_view head = rest.substr(0, longestKey);
        const std::size_t keyEnd = head.find('"', 1);
        const std::size_t value =
            keyEnd == std::string_view::npos ? keyEnd : head.find_first_not_of(": \t\r\n", keyEnd + 1);
        const bool isObject = value != std::string_view::npos && head[value] == '{';
        const std::size_t length = isObject ? objectLength(rest.substr(value, longestObject)) : 0;
        if (length > 0) {
            take(head.substr(1, keyEnd - 1), rest.substr(value, length));
        } else if (isObject ? rest.size() < value + longestObject
                            : value == std::string_view::npos && rest.size() < longestKey) {
            m_held = std::string(rest);
            return;
        }
        rest.remove_prefix(length > 0 ? value + length : 1);
    }
    m_held = std::string(rest.substr(rest.size() - std::min(rest.size(), keyStart.size() - 1)));
}

/// A stream reports running totals, and may leave out what has not changed.
void Meter::take(std::string_view key, std::string_view object) {
    Json usage;
    try {
        usage = Json::parse(object);
    } catch (const Error&) {
        return;
    }
    for (const Shape& shape : shapes) {
        if (shape.key == key) {
            m_tokens = {std::max(m_tokens.input, sumOf(usage, shape.input)),
                        std::max(m_tokens.output, sumOf(usage, shape.output)),
                        std::max(m_tokens.cached, sumOf(usage, shape.cached))};
        }
    }
}

} // namespace nodgate::usage
