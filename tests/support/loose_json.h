#pragma once

#include "core/base/json.h"
#include "core/base/text.h"

// JSON written with single quotes, since moc cannot read every raw string.
namespace nodgate::test {

inline std::string doubleQuoted(std::string_view text) {
    return replaced(text, "'", "\"");
}

inline Json looseJson(std::string_view text) {
    return Json::parse(doubleQuoted(text));
}

} // namespace nodgate::test
