#pragma once

#include "core/base/text.h"

namespace nodgate {

inline bool isUtf8(std::string_view text) {
    while (!text.empty()) {
        const CodePoint point = decodeUtf8(text);
        if (!point.valid) {
            return false;
        }
        text.remove_prefix(point.length);
    }
    return true;
}

} // namespace nodgate
