#pragma once

#include "app/gui/row_model.h"

namespace nodgate::gui {

/// What a workflow's bundle tells, from the result of `verify --frames`: its outcome, each node with its
/// runs and artifacts, and who signed what.
std::vector<Entry> factsOfWorkflowBundle(const Json& result);

} // namespace nodgate::gui
