#pragma once

namespace nodgate::gui {

class Workbench;

/// Adds the queue's commands and the kill switch.
void addApprovalCommands(Workbench& app);

} // namespace nodgate::gui
