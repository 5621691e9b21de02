#pragma once

#include "app/gui/row_model.h"

namespace nodgate::gui {

/// What happened, then its details, then the receipt's place in the chain. An entry with no `detail`
/// is the heading of those after it.
std::vector<Entry> fieldsOfReceipt(const Json& receipt);

} // namespace nodgate::gui
