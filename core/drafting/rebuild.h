#pragma once

#include "core/drafting/history.h"

namespace nodgate::drafting {

/// Stand-ins for a recorded action: the same destination and operations, with none of its content.
struct Rebuilt {
    std::vector<Action> actions; ///< None for what was received, which no rule judges.
    std::string gap;             ///< Why rules may judge them otherwise than the original.
};

Rebuilt rebuild(const Recorded& recorded);

} // namespace nodgate::drafting
