#pragma once

#include "core/base/json.h"

namespace nodgate::gui {

/// The part of a policy that would let through what this receipt stopped, and little else. Null
/// where the receipt stopped nothing, or no rule can say it.
Json ruleAllowing(const Json& receipt);

/// The host that a receipt is about; empty where there is none.
std::string hostOfReceipt(const Json& receipt);

} // namespace nodgate::gui
