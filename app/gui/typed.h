#pragma once

#include "core/base/json.h"

#include <QStringList>

namespace nodgate::gui {

/// What was typed into a field, with no space around it.
std::string typedText(const QString& text);
/// The same for each item of a list. Empty items are left out.
Json typedList(const QString& text, QChar separator);
/// A typed path as a shell would read it: from the working directory, or with ~ from home.
QString absolutePath(const QString& typed);
/// Whether this stands for a policy's file, and not for a preset.
bool namesPolicyFile(std::string_view policy);

Json stringsOf(const QStringList& texts);

} // namespace nodgate::gui
