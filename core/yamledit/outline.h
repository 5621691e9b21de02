#pragma once

#include "core/base/json.h"

namespace nodgate::yamledit {

/// A value, and where it stands in the text, in bytes.
struct Outline {
    enum class Kind { Null, Scalar, List, Map };

    Kind kind = Kind::Null;
    bool flow = false;
    std::string key;
    std::string text;
    std::size_t start = 0; ///< Of its key or dash, where it has one.
    std::size_t lead = 0;  ///< After the colon or dash.
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<Outline> children;

    /// Every scalar is a string.
    Json value() const;
    /// By key, or by number in a list; null where there is none.
    const Outline* child(const std::string& step) const;
};

struct Outlined {
    Outline root;
    /// False where the text has anchors, tags or values over several lines, whose places are not followed.
    bool exact = true;
};

/// Throws a bad-input Error for what yaml::Node refuses.
Outlined outline(const std::string& text);

} // namespace nodgate::yamledit
