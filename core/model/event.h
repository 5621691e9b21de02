#pragma once

#include "core/base/json.h"

namespace nodgate {

/// Something that happened in a run. Each becomes one signed receipt.
struct Event {
    std::string kind;    ///< "start", "http", "result", "exit", "seal" and so on: docs/evidence.md.
    std::string verdict; ///< "allow", "ask" or "deny" for a decision; else empty.
    std::string rule;    ///< The rule that decided; else empty.
    std::string summary; ///< One line for people.
    std::string by;      ///< Who decided or acted: "policy", "timeout", "user:NAME via window" and so on.
    Json detail = Json::object();
};

} // namespace nodgate
