#pragma once

#include "app/gui/run_list.h"

namespace nodgate::gui {

/// What sets this run apart from a plain one: image, ports, repositories, origin and landings.
std::vector<Entry> factsOf(const Json& run, const RunList& runs);

} // namespace nodgate::gui
