#pragma once

#include "core/telemetry/entry.h"

namespace nodgate::webhooks {

constexpr const char* approvalWaiting = "approval.waiting";

/// The types that a webhook can ask for.
const std::vector<std::string>& eventTypes();

/// What a webhook is told. It names things, and holds no URL, command, text or note.
struct Notice {
    std::string id; ///< The same whenever the same event is told again.
    std::string type;
    std::int64_t timeMs = 0;
    Json data = Json::object();

    /// From an approval as docs/protocol.md describes it.
    static Notice ofWaiting(const Json& approval);
    /// Nothing where the entry is no event of a webhook's.
    static std::optional<Notice> of(const telemetry::Entry& entry);
    static Notice ofTest();

    std::string body() const;
};

} // namespace nodgate::webhooks
