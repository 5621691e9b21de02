#pragma once

#include "core/scan/classified.h"

#include <functional>
#include <string>
#include <string_view>

namespace nodgate::scan {

/// One reading of a text: the text itself, or what a part of it decodes to.
struct Layer {
    std::string_view text;
    std::string_view via; ///< The disguises taken off, outermost first: "base64, hex". Empty at the top.
    /// The part of the original text that `part`, which lies within `text`, came from. For base64
    /// and its like, that is the whole encoded token.
    std::function<std::string_view(std::string_view part)> origin;
    const ClassifiedText& classified; ///< Of `text`.
};

struct UnwrapLimits {
    std::size_t depth = 8;           ///< Disguises inside one another.
    std::size_t inflated = 64 << 20; ///< Bytes that may come out of decompression, in all: inflationLimit().
    std::size_t shortestToken = 16;  ///< From 8 to 16. A shorter encoded run is left alone.
    bool guessStreams = true;        ///< Whether to try bare deflate and brotli on a few tokens.
};

/// Visits `text`, then every reading of it: escapes (percent, backslash, HTML), Unicode disguises,
/// UTF-16, base64, base32, hex, character codes and compression, nested in any order. A reading of
/// escapes holds only their surroundings; one of base64 and its like, only the stretches of text.
///
/// Returns why some of it could not be read, such as "it is nested more than 8 deep"; else nothing.
[[nodiscard]] std::string unwrap(std::string_view text, const std::function<void(const Layer&)>& visit,
                                 const UnwrapLimits& limits = {});

} // namespace nodgate::scan
