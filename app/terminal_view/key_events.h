#pragma once

#include "core/base/json.h"

#include <QKeyEvent>

namespace nodgate {

/// The input event for a key; null for one that the agent does not get.
Json keyInput(const QKeyEvent& event);
/// Whether a shortcut of the window may take this key from the agent.
bool yieldsToWindow(const QKeyEvent& event);
Json withModifiers(Json input, Qt::KeyboardModifiers modifiers);

} // namespace nodgate
