#pragma once

#include "app/gui/connection.h"
#include "app/gui/notice.h"

namespace nodgate::gui {

/// Writes all of a run's output as plain text, a page at a time. The outcome shows as a notice.
void writeTranscript(Connection& connection, Notice& notice, const std::string& run, const QString& path);

} // namespace nodgate::gui
