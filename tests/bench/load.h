#pragma once

#include "core/base/json.h"
#include "tests/bench/client.h"

namespace nodgate::bench {

struct Load {
    enum class Kind {
        Requests,    ///< Small ones, each connection sending its next as soon as it has a reply.
        Connections, ///< The same, with a new connection for each.
        Model,       ///< Conversations of 60 KB, no two alike in a row.
        Events,      ///< One stream of `count` events.
        Download     ///< `count` megabytes.
    };

    Kind kind = Kind::Requests;
    int connections = 1;
    /// It ends at whichever comes first.
    std::int64_t milliseconds = 3'600'000;
    std::int64_t count = 1'000'000'000;

    /// The words that make nodgate-bench generate it as an agent, and print the Tally.
    std::vector<std::string> errand(std::uint16_t port) const;
};

struct Tally {
    std::int64_t requests = 0; ///< With those that were not timed.
    double done = 0;           ///< Timed requests, events or megabytes.
    double perSecond = 0;
    /// Microseconds from sending a request to its reply, or from sending an event to its arrival.
    double median = 0;
    double p99 = 0;

    static Tally fromJson(const Json& json);
};

/// Asks for /mark before and after the part that it times.
Tally generate(const Load& load, const Way& way);

} // namespace nodgate::bench
