#pragma once

#include "core/base/json.h"

#include <optional>

/// The Chrome DevTools Protocol, as far as the browser's guard must understand it.
namespace nodgate::cdp {

/// The top level of one message. What lies below stays text, since a page's tree is deeper than Json
/// goes. Only these members are passed on, so the browser reads the method that was judged.
struct Envelope {
    std::optional<std::int64_t> id;
    std::string method;
    std::string session;
    std::string params; ///< An object; empty where there is none.
    std::string result; ///< The same.
    std::string error;  ///< The same.

    /// Throws a bad-input Error.
    static Envelope parse(std::string_view text);
    std::string text() const;
};

/// Like Json::parse(), but half a surrogate pair reads as U+FFFD, and what cannot be read as null.
Json readJson(std::string_view text);

} // namespace nodgate::cdp
