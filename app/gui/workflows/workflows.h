#pragma once

#include "app/gui/evidence/receipt_chain.h"
#include "app/gui/runs/removal.h"
#include "app/gui/workflows/node_detail.h"
#include "app/gui/workflows/workflow_list.h"
#include "app/gui/workflows/workflow_nodes.h"

#include <QUrl>

namespace nodgate::gui {

class Workbench;

/// The Workflows page: all of them, or one that is open, or a file's graph before it is started.
class Workflows : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the workflows")
    Q_PROPERTY(nodgate::gui::RowModel* list READ list CONSTANT)
    Q_PROPERTY(QVariant summary READ summary NOTIFY listChanged)
    Q_PROPERTY(QString file MEMBER m_file NOTIFY formChanged)
    Q_PROPERTY(bool unattended MEMBER m_unattended NOTIFY formChanged)
    Q_PROPERTY(bool busy MEMBER m_busy NOTIFY formChanged)
    Q_PROPERTY(QString refusal MEMBER m_refusal NOTIFY formChanged)
    Q_PROPERTY(bool isOpen READ isOpen NOTIFY changed)
    Q_PROPERTY(bool preview READ preview NOTIFY changed)
    Q_PROPERTY(bool live READ live NOTIFY changed)
    Q_PROPERTY(bool resumable READ resumable NOTIFY changed)
    Q_PROPERTY(bool sealed READ sealed NOTIFY changed)
    Q_PROPERTY(QString workflowId READ workflowId NOTIFY changed)
    Q_PROPERTY(QString name READ name NOTIFY changed)
    Q_PROPERTY(QString error READ error NOTIFY changed)
    Q_PROPERTY(QVariant state READ state NOTIFY changed)
    Q_PROPERTY(QVariantList shares READ shares NOTIFY changed)
    Q_PROPERTY(int tab READ tab WRITE setTab NOTIFY tabChanged)
    Q_PROPERTY(nodgate::gui::RowModel* facts READ facts CONSTANT)
    Q_PROPERTY(nodgate::gui::WorkflowNodes* nodes READ nodes CONSTANT)
    Q_PROPERTY(nodgate::gui::NodeDetail* node READ node CONSTANT)
    Q_PROPERTY(nodgate::gui::ReceiptChain* receipts READ receipts CONSTANT)
    Q_PROPERTY(nodgate::gui::Removal* removal READ removal CONSTANT)

public:
    enum Tab { GraphTab, ListTab, ReceiptsTab };
    Q_ENUM(Tab)

    explicit Workflows(Workbench& app);

    RowModel* list() { return &m_list; }
    const WorkflowList& known() const { return m_list; }
    void setAll(const Json::Array& workflows);
    bool anyLive() const;
    /// {word, tone}: how many need the user, or else how many run.
    QVariant summary() const;

    bool isOpen() const { return !m_open.isNull(); }
    bool preview() const { return isOpen() && id().empty(); }
    bool live() const;
    bool resumable() const;
    bool sealed() const { return !live() && m_open["state"].str() != "interrupted"; }
    QString workflowId() const { return shown(id()); }
    QString name() const { return shown(m_open["name"].str()); }
    QString error() const;
    /// {glyph, word, tone, text}, with its tally as the text.
    QVariant state() const;
    QVariantList shares() const { return sharesOf(m_open); }
    int tab() const { return m_tab; }
    void setTab(int tab);
    RowModel* facts() { return &m_facts; }
    WorkflowNodes* nodes() { return &m_nodes; }
    NodeDetail* node() { return &m_node; }
    ReceiptChain* receipts() { return &m_receipts; }
    Removal* removal() { return &m_removal; }

    /// Goes to the page, with that node selected where one is named.
    Q_INVOKABLE void show(const QString& workflow, const QString& node = {});
    Q_INVOKABLE void close() { setOpen({}); }
    /// Shows the file's graph, and starts nothing.
    Q_INVOKABLE void check() { submit("workflow.check"); }
    Q_INVOKABLE void checkUrl(const QUrl& url) {
        m_file = url.toLocalFile();
        check();
    }
    Q_INVOKABLE void start() { submit("workflow.start"); }
    /// Whether a workflow has this name or id.
    Q_INVOKABLE bool knows(const QString& typed) const;
    Q_INVOKABLE void showNodeRun();
    Q_INVOKABLE QString suggestedPath(const QString& name) const;

Q_SIGNALS:
    void listChanged();
    void formChanged();
    void changed();
    void tabChanged();

private:
    const std::string& id() const { return m_open["id"].str(); }
    void addCommands();
    /// `before` is the list as it was when the window last saw a daemon.
    void offerResumption(const Json::Array& before);
    void tellOfKeptRuns(const Json& removal);
    void handleEvent(const Json& head);
    void submit(const std::string& method);
    void resume(const std::string& workflow, bool unattended = false);
    void setOpen(const Json& workflow);
    void refresh();
    void refreshNode() { m_node.set(id(), m_nodes.at(m_nodes.selected())); }
    void setStatus(bool busy, const QString& refusal);

    Workbench& m_app;
    Connection& m_connection;
    WorkflowList m_list;
    QString m_file;
    QString m_refusal;
    bool m_unattended = false;
    bool m_busy = false;
    Json m_open;
    int m_tab = GraphTab;
    EntryList m_facts;
    WorkflowNodes m_nodes;
    NodeDetail m_node;
    ReceiptChain m_receipts{m_connection, "workflow"};
    Removal m_removal{m_connection, "workflow"};
    QTimer m_clock;
    QTimer m_pause; ///< Gathers the changes of the nodes' runs.
};

} // namespace nodgate::gui
