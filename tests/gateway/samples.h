#pragma once

#include <random>
#include <string>
#include <vector>

namespace nodgate::test {

/// Shaped like an AWS access key, and in two parts so that no scanner takes this file for a leak.
inline std::string cloudKey() {
    return std::string("AKIA") + "Q7RZ3MXW5TB2KD4N";
}

inline std::string anyOf(std::mt19937& random, const std::vector<std::string>& choices) {
    return choices[random() % choices.size()];
}

} // namespace nodgate::test
