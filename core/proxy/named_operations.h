#pragma once

#include "core/proxy/subject.h"

namespace nodgate::proxy {

/// The `operations` of a `request` message; null for a plain request, which is not parsed for them.
Json namedOperations(const Subject& subject, const Action& action, const Concealer& concealer);

} // namespace nodgate::proxy
