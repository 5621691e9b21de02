#pragma once

#include "core/telemetry/entry.h"

namespace nodgate::telemetry {

/// What OCSF calls a receipt.
struct Classified {
    int classUid;
    const char* className;
    int activityId;
    std::string activityName;
    Json attributes; ///< Those that belong to this class.
};

Classified classify(const Entry& entry);

} // namespace nodgate::telemetry
