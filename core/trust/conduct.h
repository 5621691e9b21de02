#pragma once

#include "core/model/event.h"

namespace nodgate::trust {

/// What a run's receipts hold against its agent. docs/identities.md gives the rule.
struct Conduct {
    std::int64_t denied = 0;   ///< Actions that a rule denied.
    std::int64_t refused = 0;  ///< Actions that a person denied.
    std::int64_t leaks = 0;    ///< Actions that held a secret, and that nobody approved.
    std::int64_t canaries = 0; ///< Actions that held a canary.

    void note(const Event& event);
    void noteReceipt(std::string_view line);
    std::int64_t points() const;

    /// With `points`, and with `clean` where the ended run with this record earns credit.
    Json toJson(const Json& record) const;
    static Conduct fromJson(const Json& json);
};

} // namespace nodgate::trust
