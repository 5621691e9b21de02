#pragma once

#include "core/emulator/emulator.h"

namespace re2 {
class RE2;
} // namespace re2

namespace nodgate::terminal {

/// Tells from a terminal whether its agent works or waits for the user.
class ActivityReader {
public:
    /// `rules` is [{source, activity, pattern}], where a source is "status", "title" or "screen".
    explicit ActivityReader(const Json& rules);

    /// The activity of the first rule whose pattern is found; empty where none is.
    std::string read(const Emulator& emulator) const;

private:
    struct Rule {
        std::string source;
        std::string activity;
        std::shared_ptr<const re2::RE2> pattern;
    };

    std::vector<Rule> m_rules;
};

} // namespace nodgate::terminal
