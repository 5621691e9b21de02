#pragma once

#include <QKeyEvent>

namespace nodgate::gui {

/// The key as a page's `KeyboardEvent.key` names it; empty where it has no such name.
QString domKeyOf(const QKeyEvent& event);
/// What the key types; empty for a shortcut, and for a key that only moves or edits.
QString typedTextOf(const QKeyEvent& event);
/// As the DevTools protocol counts them.
int modifierBitsOf(Qt::KeyboardModifiers modifiers);

} // namespace nodgate::gui
