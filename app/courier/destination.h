#pragma once

#include "core/telemetry/entry.h"

namespace nodgate::courier {

/// What goes out in one piece.
struct Parcel {
    std::string body;
    std::int64_t count = 1;    ///< Of spans, records or events.
    std::int64_t position = 0; ///< Of the last receipt that it deals with; 0 where it comes from none.
    std::string id;
    std::int64_t timeMs = 0;
};

/// How a try ended.
struct Attempt {
    enum class Next {
        GoOn,
        Retry,
        Restart, ///< Retry in a new process, which has its credentials and its file afresh.
    };

    Next next = Next::GoOn;
    std::string error;
    std::int64_t dropped = 0;
    std::int64_t retryAfterMs = 0;
};

class Destination {
public:
    virtual ~Destination() = default;

    /// What is to be sent next, if anything.
    virtual std::optional<Parcel> pack(const std::vector<telemetry::Entry>& entries) = 0;
    virtual Attempt send(const Parcel& parcel) = 0;
    /// Takes the approvals that wait. True where it has news to tell.
    virtual bool hear(const Json& /*approvals*/) { return false; }
};

// Each takes a destination's settings, as docs/protocol.md describes them.
std::unique_ptr<Destination> collector(const Json& settings);
std::unique_ptr<Destination> eventFile(const Json& settings);
std::unique_ptr<Destination> webhook(const Json& settings);

} // namespace nodgate::courier
