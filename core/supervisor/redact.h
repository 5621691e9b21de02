#pragma once

#include "core/base/masker.h"
#include "core/model/event.h"

namespace nodgate::supervisor {

/// The same value with the masker's secrets overwritten in every string.
Json redacted(const Json& value, const Masker& masker);
Event redacted(Event event, const Masker& masker);

} // namespace nodgate::supervisor
