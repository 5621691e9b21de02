#include "app/gui/review/review_commands.h"

#include "app/gui/workbench.h"

namespace nodgate::gui {

void addReviewCommands(Workbench& app) {
    CurrentRun* run = app.run();
    Changes* changes = run->changes();
    const auto open = [&app] { return app.page() == Workbench::RunPage; };
    const auto online = [&app, open] { return open() && app.connection()->online(); };
    const auto add = [&app, run](CurrentRun::Tab tab, WindowCommand command) {
        command.action = [&app, run, tab, action = std::move(command.action)] {
            // Opening the tab anew would read the diff again, and so replace the one that was seen.
            if (run->tab() != tab) {
                run->setTab(tab);
                app.showRun(run->runId());
            }
            action();
        };
        app.commands()->add(std::move(command));
    };
    add(CurrentRun::ChangesTab,
        {"review.land",
         Workbench::tr("Land this run's changes…"),
         {},
         [run] { run->landing()->show(); },
         [run, online] { return online() && (run->live() || run->changedFiles() > 0); },
         "branch"});
    add(CurrentRun::ChangesTab,
        {"review.send",
         Workbench::tr("Send comments to the agent"),
         {},
         [changes] { changes->review()->send(); },
         [changes, online] { return online() && changes->review()->unsentCount() > 0; },
         "speech"});
    add(CurrentRun::ChangesTab, {"review.refresh",
                                 Workbench::tr("Refresh the changes"),
                                 {},
                                 [changes] { changes->refresh(); },
                                 online,
                                 "refresh"});
    add(CurrentRun::ChangesTab, {"review.layout",
                                 Workbench::tr("Side by side or unified diff"),
                                 {},
                                 [&app, rows = changes->rows()] {
                                     rows->setSideBySide(!rows->sideBySide());
                                     app.settings()->setValue("sideBySide", rows->sideBySide());
                                 },
                                 open,
                                 "columns"});
    add(CurrentRun::CheckpointsTab,
        {"review.rewind", Workbench::tr("Rewind to a checkpoint…"), {}, [] {}, online, "rewind"});
    app.commands()->add({"review.files",
                         Workbench::tr("Show or hide the changed files"),
                         {},
                         {},
                         [run, open] { return open() && run->tab() == CurrentRun::ChangesTab; },
                         "folder"});
    changes->rows()->setSideBySide(app.settings()->value("sideBySide", false).toBool());
}

} // namespace nodgate::gui
