#pragma once

#include <span>
#include <string_view>

namespace nodgate {

/// A text file from resources/, compiled in by nodgate_embed().
struct Resource {
    std::string_view name;
    std::string_view text;
};

} // namespace nodgate
