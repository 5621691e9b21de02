#pragma once

#include "app/gui/approval_queue.h"
#include "app/gui/commands.h"
#include "app/gui/current_run.h"
#include "app/gui/evidence.h"
#include "app/gui/machine.h"
#include "app/gui/run_form.h"
#include "app/gui/settings.h"
#include "app/gui/terminals.h"

namespace nodgate::gui {

/// Everything that one window shows. The daemon owns the runs; this only mirrors them.
class Workbench : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The window is given its workbench")
    Q_PROPERTY(nodgate::gui::Connection* connection READ connection CONSTANT)
    Q_PROPERTY(nodgate::gui::Commands* commands READ commands CONSTANT)
    Q_PROPERTY(nodgate::gui::WindowSettings* settings READ settings CONSTANT)
    Q_PROPERTY(nodgate::gui::Notice* notice READ notice CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* runs READ runs CONSTANT)
    Q_PROPERTY(nodgate::gui::CurrentRun* run READ run CONSTANT)
    Q_PROPERTY(nodgate::gui::ApprovalQueue* queue READ queue CONSTANT)
    Q_PROPERTY(nodgate::gui::RunForm* form READ form CONSTANT)
    Q_PROPERTY(nodgate::gui::Machine* machine READ machine CONSTANT)
    Q_PROPERTY(int page READ page NOTIFY pageChanged)
    Q_PROPERTY(bool anyLive READ anyLive NOTIFY runsChanged)
    Q_PROPERTY(bool starting READ starting NOTIFY startingChanged)
    Q_PROPERTY(nodgate::gui::Terminals* terminals READ terminals CONSTANT)
    Q_PROPERTY(nodgate::gui::Evidence* evidence READ evidence CONSTANT)

public:
    enum Page { HomePage, FormPage, RunPage, GridPage, PolicyPage, EvidencePage };
    Q_ENUM(Page)

    Workbench(const Paths& paths, const fs::path& daemon);

    Connection* connection() { return &m_connection; }
    Commands* commands() { return &m_commands; }
    WindowSettings* settings() { return &m_settings; }
    /// Every run that the daemon has, whatever the search shows.
    const RunList& runList() const { return m_runs; }
    Notice* notice() { return &m_notice; }
    RowModel* runs() { return &m_runs; }
    CurrentRun* run() { return &m_run; }
    ApprovalQueue* queue() { return &m_queue; }
    RunForm* form() { return &m_form; }
    Machine* machine() { return &m_machine; }
    Terminals* terminals() { return &m_terminals; }
    Evidence* evidence() { return &m_evidence; }
    int page() const { return m_page; }
    bool anyLive() const { return m_runs.anyLive(); }
    /// Whether the demo, a resumed run or a fork is being started.
    bool starting() const { return m_starting; }

    /// The size that new runs start with, so that their first screen needs no redrawing.
    void setTerminalSize(int rows, int cols);

    Q_INVOKABLE void showPage(int page) { setPage(static_cast<Page>(page)); }
    Q_INVOKABLE void showHome() { setPage(HomePage); }
    Q_INVOKABLE void showForm();
    Q_INVOKABLE void closeForm() { setPage(m_run.id().empty() ? HomePage : RunPage); }
    Q_INVOKABLE void showRun(const QString& id);
    Q_INVOKABLE void startRun() { m_form.submit(startParams()); }
    Q_INVOKABLE void startDemo() { start("demo.start", startParams()); }
    Q_INVOKABLE void resumeRun() { start("run.start", startParams().set("resume", m_run.id())); }
    /// Forks the current run; with no checkpoint, as its files are now.
    Q_INVOKABLE void forkRun(const QString& checkpoint);
    Q_INVOKABLE void stopAll() { m_connection.call("run.stopAll", Json::object()); }

Q_SIGNALS:
    void pageChanged();
    void runsChanged();
    void startingChanged();

private:
    void subscribe();
    void handleEvent(const Json& head);
    void forget(const std::string& run);
    void start(std::string_view method, Json params);
    void showStarted(const Json& run);
    Json startParams() const;
    void setPage(Page page);
    void setStarting(bool starting);

    Connection m_connection;
    Commands m_commands;
    WindowSettings m_settings;
    Notice m_notice;
    RunList m_runs;
    CurrentRun m_run;
    ApprovalQueue m_queue;
    RunForm m_form;
    Machine m_machine;
    Page m_page = HomePage;
    bool m_starting = false;
    int m_rows = 24;
    int m_cols = 80;
    Terminals m_terminals{*this};
    Evidence m_evidence{m_connection, m_notice};
};

} // namespace nodgate::gui
