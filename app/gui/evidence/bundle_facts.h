#pragma once

#include "app/gui/row_model.h"

namespace nodgate::gui {

/// What a bundle tells of its signer, its run or workflow and its files. `result` is that of `verify
/// --frames`.
std::vector<Entry> factsOfBundle(const Json& result);

} // namespace nodgate::gui
