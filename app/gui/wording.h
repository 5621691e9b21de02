#pragma once

#include <QString>

namespace nodgate::gui {

/// The daemon's remedies name commands and options. This names the window's controls in their place.
QString inWindowWords(QString text);

} // namespace nodgate::gui
