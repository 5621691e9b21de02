#pragma once

#include "core/review/trees.h"
#include "core/workspace/store.h"

namespace nodgate::review {

/// Puts on disk whatever the store has gained since the last call.
void makeDurable(const Store& store);

/// A diff does not wait for the disk, so a power cut can leave its objects empty or missing. After
/// each boot this drops such remains, lest a later checkpoint take them for stored.
void repairAfterBoot(const Store& store);

} // namespace nodgate::review
