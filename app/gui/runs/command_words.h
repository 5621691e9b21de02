#pragma once

#include <QStringList>

#include <optional>

namespace nodgate::gui {

/// Splits a typed command by a shell's quotes and backslashes, and expands nothing.
/// Nothing where a quote is left open.
std::optional<QStringList> splitWords(const QString& typed);
/// The text that splitWords() turns into these words.
QString joinWords(QStringList words);

} // namespace nodgate::gui
