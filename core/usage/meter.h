#pragma once

#include "core/base/json.h"

namespace nodgate::usage {

struct Tokens {
    std::int64_t input = 0; ///< With what was cached.
    std::int64_t output = 0;
    std::int64_t cached = 0;

    bool any() const { return input > 0 || output > 0; }
    Tokens& operator+=(const Tokens& other);

    Json toJson() const;
    static Tokens fromJson(const Json& json);
};

/// Reads the usage that one reply of a model reports, from its text in pieces of any size. It parses
/// the usage objects alone, and holds no more than one of them.
class Meter {
public:
    void feed(std::string_view text);
    const Tokens& tokens() const { return m_tokens; }

private:
    void take(std::string_view key, std::string_view object);

    std::string m_held;
    Tokens m_tokens;
};

} // namespace nodgate::usage
