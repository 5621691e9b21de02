#pragma once

#include "core/base/json.h"
#include "core/base/text.h"

#include <random>

namespace nodgate::test {

/// JSON written with single quotes, since moc cannot read raw strings.
inline Json singleQuoted(const std::string& text) {
    return Json::parse(replaced(text, "'", "\""));
}

/// Shaped like an AWS access key, and in two parts so that no scanner takes this file for a leak.
inline std::string cloudKey() {
    return std::string("AKIA") + "Q7RZ3MXW5TB2KD4N";
}

inline std::string anyOf(std::mt19937& random, const std::vector<std::string>& choices) {
    return choices[random() % choices.size()];
}

} // namespace nodgate::test
