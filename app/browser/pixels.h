#pragma once

#include <string>
#include <string_view>

namespace nodgate::browser {

struct Pixels {
    unsigned width = 0;
    unsigned height = 0;
    std::string bytes;    ///< Red, green, blue and 0xFF for each, row by row. Empty for no picture.
    double shrinkage = 1; ///< How many of the picture's own pixels one of these is wide.
};

constexpr unsigned longestFrameSide = 1920;

/// Scales it down to `longestFrameSide`. Gives no picture for one that is broken, or has a side past 4096
/// pixels.
Pixels decodeJpeg(std::string_view jpeg);

} // namespace nodgate::browser
