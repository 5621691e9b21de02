#pragma once

#include "core/base/json.h"

namespace nodgate::agents {

/// A profile's `activity` section: how its terminal tells whether the agent works or waits.
struct Activity {
    struct Rule {
        std::string source;   ///< "status", "title" or "screen".
        std::string activity; ///< "working" or "waiting".
        std::string pattern;
    };

    /// The first that matches decides. Any program may report its status with OSC 7501.
    std::vector<Rule> rules{{"status", "working", "^working$"},
                            {"status", "waiting", "^(idle|done|blocked|error)$"}};

    /// As the screen worker takes them.
    Json toJson() const;
};

} // namespace nodgate::agents
