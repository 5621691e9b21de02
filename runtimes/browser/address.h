#pragma once

#include "core/model/url.h"

namespace nodgate::runtime {

/// A remote browser's WebSocket. All but its host may hold a key.
struct BrowserAddress {
    Url url;           ///< As http or https.
    std::string login; ///< "user:password" as it was written, or empty.

    /// Throws a bad-input Error, which repeats nothing of `text`.
    static BrowserAddress parse(std::string_view text);
};

} // namespace nodgate::runtime
