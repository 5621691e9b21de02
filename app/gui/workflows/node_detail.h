#pragma once

#include "app/gui/connection.h"
#include "app/gui/notice.h"
#include "app/gui/runs/run_list.h"
#include "app/gui/text_lines.h"

namespace nodgate::gui {

/// The selected node of a workflow, and the one of its artifacts that is open.
class NodeDetail : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workflows own it")
    Q_PROPERTY(QString name READ name NOTIFY changed)
    Q_PROPERTY(QString task READ task NOTIFY changed)
    Q_PROPERTY(QString error READ error NOTIFY changed)
    Q_PROPERTY(QVariant state READ state NOTIFY changed)
    Q_PROPERTY(bool asks READ asks NOTIFY changed)
    Q_PROPERTY(nodgate::gui::RowModel* facts READ facts CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* attempts READ attempts CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* inputs READ inputs CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* outputs READ outputs CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* signatures READ signatures CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* artifact READ artifact CONSTANT)

public:
    NodeDetail(Connection& connection, Notice& notice, const RunList& runs)
        : m_connection(connection), m_notice(notice), m_runs(runs) {}

    void set(const std::string& workflow, const Json& node);

    QString name() const { return shown(m_node["name"].str()); }
    QString task() const { return shown(elided(trimmed(m_node["task"].str()), 2000), Layout::KeepLines); }
    QString error() const;
    /// {glyph, word, tone, text}, with its duration as the text.
    QVariant state() const;
    /// Whether a card waits for the user.
    bool asks() const { return m_node["state"].str() == "waiting"; }
    /// Its newest run, or nothing.
    QString lastRun() const;
    RowModel* facts() { return &m_facts; }
    /// Each has its run's id as `key`.
    RowModel* attempts() { return &m_attempts; }
    /// Each has its digest as `key`, which is empty until it has been made.
    RowModel* inputs() { return &m_inputs; }
    RowModel* outputs() { return &m_outputs; }
    RowModel* signatures() { return &m_signatures; }
    RowModel* artifact() { return &m_artifact; }

    /// With no title, it goes by its name in the workflow.
    Q_INVOKABLE void view(const QString& digest, const QString& title);
    Q_INVOKABLE void save(const QString& digest, const QString& path);

Q_SIGNALS:
    void changed();
    /// `artifact` now holds its text. `remark` says where that is not all of it.
    void artifactRead(const QString& digest, const QString& title, const QString& remark);

private:
    void listFacts();
    void listAttempts();
    Json naming(const QString& digest) const;

    Connection& m_connection;
    Notice& m_notice;
    const RunList& m_runs;
    LatestCall m_read{m_connection};
    std::string m_workflow;
    Json m_node;
    EntryList m_facts;
    EntryList m_attempts;
    EntryList m_inputs;
    EntryList m_outputs;
    EntryList m_signatures;
    TextLines m_artifact;
};

} // namespace nodgate::gui
