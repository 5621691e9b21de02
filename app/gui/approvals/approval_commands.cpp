#include "app/gui/approvals/approval_commands.h"

#include "app/gui/workbench.h"

namespace nodgate::gui {

void addApprovalCommands(Workbench& app) {
    Commands& commands = *app.commands();
    commands.add({"approvals", Workbench::tr("Go to the waiting approvals"), "Ctrl+Shift+A", {}, {}, "bell"});
    commands.add({"approvalHistory", Workbench::tr("Show the history of approvals"), {}, {}, {}, "clock"});
    commands.add({"grants", Workbench::tr("Show the grants"), {}, {}, {}, "key"});
    // It asks nothing, so its keys are ones that no habit from a terminal or an editor presses.
    commands.add({"stopAll", Workbench::tr("Stop all runs and deny all that waits"), "Ctrl+Shift+F12",
                  [&app] { app.stopAll(); }, [&app] { return app.connection()->online(); }, "stop", true});
}

} // namespace nodgate::gui
