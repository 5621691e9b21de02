#pragma once

#include "app/gui/connection.h"
#include "app/gui/run_options.h"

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
    Q_PROPERTY(bool busy READ busy NOTIFY statusChanged)
    Q_PROPERTY(QString error READ error NOTIFY statusChanged)
    Q_PROPERTY(nodgate::gui::RowModel* agents READ agents CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* runtimes READ runtimes CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* presets READ presets CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* furtherRepos READ furtherRepos CONSTANT)
    Q_PROPERTY(nodgate::gui::RunOptions* options READ options CONSTANT)
    Q_PROPERTY(QString exposed READ exposed NOTIFY statusChanged)

public:
    explicit RunForm(Connection& connection);

    bool busy() const { return m_busy; }
    QString error() const { return m_error; }
    RowModel* agents() { return &m_agents; }
    RowModel* runtimes() { return &m_runtimes; }
    RowModel* presets() { return &m_presets; }
    RowModel* furtherRepos() { return &m_furtherRepoRows; }
    RunOptions* options() { return &m_options; }
    /// The files that held the start back, a line each with its reason; else empty.
    QString exposed() const;

    void loadCatalog();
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
    void setCatalog(const Json& catalog);
    QString whatIsMissing() const;
    Json withAnswers(Json params) const;
    void showFurtherRepos();
    void noticeEdit();
    void launch();
    void setStatus(bool busy, const QString& error, Json preflight = {});

    Connection& m_connection;
    QString m_repo;
    QString m_task;
    QString m_agent;
    QString m_command;
    QString m_runtime = "sandbox";
    QString m_preset = "balanced";
    QString m_policyFile;
    QString m_error;
    bool m_busy = false;
    EntryList m_agents;
    EntryList m_runtimes;
    EntryList m_presets;
    QStringList m_furtherRepos;
    EntryList m_furtherRepoRows;
    RunOptions m_options;
    Json m_submitted;
    Json m_preflight; ///< What was found about m_submitted, while the user decides.
};

} // namespace nodgate::gui
