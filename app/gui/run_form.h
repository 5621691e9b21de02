#pragma once

#include "app/gui/connection.h"
#include "app/gui/row_model.h"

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

public:
    explicit RunForm(Connection& connection);

    bool busy() const { return m_busy; }
    QString error() const { return m_error; }
    RowModel* agents() { return &m_agents; }
    RowModel* runtimes() { return &m_runtimes; }
    RowModel* presets() { return &m_presets; }

    void loadCatalog();
    /// Starts the run. `params` holds what the form does not ask for: environment and terminal size.
    void submit(Json params);

Q_SIGNALS:
    void edited();
    void statusChanged();
    void started(const nodgate::Json& run);

private:
    void setCatalog(const Json& catalog);
    QString whatIsMissing() const;
    void setStatus(bool busy, const QString& error);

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
};

} // namespace nodgate::gui
