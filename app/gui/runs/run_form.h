#pragma once

#include "app/gui/runs/run_options.h"
#include "app/gui/runs/run_place.h"
#include "app/gui/runs/starter.h"

namespace nodgate::gui {

/// The new-run form. An empty `agent` means the typed command, and an empty `preset` the file.
class RunForm : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the form")
    Q_PROPERTY(QString repo MEMBER m_repo NOTIFY edited)
    Q_PROPERTY(QString task MEMBER m_task NOTIFY edited)
    Q_PROPERTY(QString agent MEMBER m_agent NOTIFY edited)
    Q_PROPERTY(QString command MEMBER m_command NOTIFY edited)
    Q_PROPERTY(QString runtime MEMBER m_runtime NOTIFY edited)
    Q_PROPERTY(QString preset MEMBER m_preset NOTIFY edited)
    Q_PROPERTY(QString policyFile MEMBER m_policyFile NOTIFY edited)
    Q_PROPERTY(QString agentArguments MEMBER m_arguments NOTIFY edited)
    Q_PROPERTY(bool unattended MEMBER m_unattended NOTIFY edited)
    Q_PROPERTY(bool audit MEMBER m_audit NOTIFY edited)
    Q_PROPERTY(QString title READ title NOTIFY edited)
    Q_PROPERTY(bool continues READ continues NOTIFY edited)
    Q_PROPERTY(bool resumes READ resumes NOTIFY edited)
    Q_PROPERTY(QString error READ error NOTIFY statusChanged)
    Q_PROPERTY(nodgate::gui::RowModel* agents READ agents CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* installed READ installed CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* runtimes READ runtimes CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* presets READ presets CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* furtherRepos READ furtherRepos CONSTANT)
    Q_PROPERTY(nodgate::gui::RunOptions* options READ options CONSTANT)
    Q_PROPERTY(nodgate::gui::RunPlace* place READ place CONSTANT)
    Q_PROPERTY(QString exposed READ exposed NOTIFY statusChanged)

public:
    RunForm(Connection& connection, Starter& starter, WindowSettings& settings);

    QString title() const;
    /// Whether it forks or resumes a run, whose repositories are settled.
    bool continues() const { return !m_origin.verb.empty(); }
    /// Then `task` is a message for the agent.
    bool resumes() const { return m_origin.verb == "resume"; }
    QString error() const { return m_error; }
    RowModel* agents() { return &m_agents; }
    /// Each known agent, and whether this machine has it.
    RowModel* installed() { return &m_installed; }
    RowModel* runtimes() { return &m_runtimes; }
    RowModel* presets() { return &m_presets; }
    RowModel* furtherRepos() { return &m_furtherRepoRows; }
    RunOptions* options() { return &m_options; }
    RunPlace* place() { return &m_place; }
    /// The files that held the start back, a line each with its reason; else empty.
    QString exposed() const;

    /// What it says, as params of `run.start`.
    Json answers() const;
    /// Takes these params. A typed task stays where they have none.
    void fill(const Json& settings);
    /// The same, keeping what was typed for returnToDraft().
    void borrow(const Json& settings);
    /// Borrows a run's settings. Only what the user then changes is sent.
    void continueRun(const std::string& verb, const std::string& run, const QString& name,
                     const Json& settings);
    void returnToDraft();

    Q_INVOKABLE void loadCatalog();
    Q_INVOKABLE void addRepo(const QString& path);
    Q_INVOKABLE void removeRepo(int row);
    /// Starts the run, unless it would expose files. `params` holds what the form does not ask for:
    /// environment and terminal size.
    void submit(Json params);
    /// Starts the run that was held back.
    Q_INVOKABLE void proceed(bool hideExposed);

Q_SIGNALS:
    void edited();
    void statusChanged();
    void started(const nodgate::Json& run);

private:
    struct Origin {
        std::string verb;
        std::string run;
        QString name;
        Json answers;
    };

    Json changedAnswers() const;
    /// Whether the daemon drops this setting of the origin, as it does for a fork in another runtime.
    bool leavesBehind(const std::string& key) const;
    void showStart(const Json& run);
    void setCatalog(const Json& catalog);
    void showRuntimes();
    QString whatIsMissing() const;
    void showFurtherRepos();
    void noticeEdit();
    void launch();
    void setStatus(const QString& error, Json preflight = {});

    Connection& m_connection;
    Starter& m_starter;
    QString m_repo;
    QString m_task;
    QString m_agent;
    QString m_command;
    QString m_runtime = "sandbox";
    QString m_preset = "balanced";
    QString m_policyFile;
    QString m_error;
    QString m_arguments;
    Json m_filledCommand; ///< Not every list of words can be typed, so an untouched one is kept.
    bool m_unattended = false;
    bool m_audit = false;
    bool m_agentChosen = false;
    Origin m_origin;
    Json m_draft;
    EntryList m_agents;
    EntryList m_installed;
    Json m_runtimeCatalog;
    EntryList m_runtimes;
    EntryList m_presets;
    QStringList m_furtherRepos;
    EntryList m_furtherRepoRows;
    RunOptions m_options;
    RunPlace m_place;
    Json m_submitted;
    Json m_preflight; ///< What was found about m_submitted, while the user decides.
};

} // namespace nodgate::gui
