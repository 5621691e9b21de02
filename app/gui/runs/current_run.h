#pragma once

#include "app/gui/browser/run_browser.h"
#include "app/gui/review/checkpoint_list.h"
#include "app/gui/review/landing.h"
#include "app/gui/runs/removal.h"
#include "app/gui/runs/run_list.h"
#include "app/gui/timeline/timeline.h"
#include "app/gui/wording.h"

namespace nodgate::gui {

/// The run in the centre of the window, and what the user can do to it.
class CurrentRun : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the current run")
    Q_PROPERTY(QString runId READ runId NOTIFY changed)
    Q_PROPERTY(QString name READ name NOTIFY changed)
    Q_PROPERTY(QString task READ task NOTIFY changed)
    Q_PROPERTY(QString wholeTask READ wholeTask NOTIFY changed)
    Q_PROPERTY(QString repo READ repo NOTIFY changed)
    Q_PROPERTY(bool inWorkflow READ inWorkflow NOTIFY changed)
    Q_PROPERTY(QString runtime READ runtime NOTIFY changed)
    Q_PROPERTY(QString permissions READ permissions NOTIFY changed)
    Q_PROPERTY(QString glyph READ glyph NOTIFY changed)
    Q_PROPERTY(QString word READ word NOTIFY changed)
    Q_PROPERTY(int tone READ tone NOTIFY changed)
    Q_PROPERTY(QString warnings READ warnings NOTIFY changed)
    Q_PROPERTY(QString error READ error NOTIFY changed)
    Q_PROPERTY(bool live READ live NOTIFY changed)
    Q_PROPERTY(bool paused READ paused NOTIFY changed)
    Q_PROPERTY(bool sealed READ sealed NOTIFY changed)
    Q_PROPERTY(bool hasFiles READ hasFiles NOTIFY changed)
    Q_PROPERTY(QString linkLoss READ linkLoss NOTIFY changed)
    Q_PROPERTY(bool audited READ audited NOTIFY changed)
    Q_PROPERTY(QString threat READ threat NOTIFY changed)
    Q_PROPERTY(int threatTone READ threatTone NOTIFY changed)
    Q_PROPERTY(int changedFiles READ changedFiles NOTIFY changed)
    Q_PROPERTY(QString suggestedBundle READ suggestedBundle NOTIFY changed)
    Q_PROPERTY(int tab READ tab WRITE setTab NOTIFY tabChanged)
    Q_PROPERTY(nodgate::gui::RowModel* levels READ levels CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* controls READ controls CONSTANT)
    Q_PROPERTY(nodgate::gui::Timeline* timeline READ timeline CONSTANT)
    Q_PROPERTY(nodgate::gui::ReceiptChain* receipts READ receipts CONSTANT)
    Q_PROPERTY(nodgate::gui::Changes* changes READ changes CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* facts READ facts CONSTANT)
    Q_PROPERTY(nodgate::gui::Landing* landing READ landing CONSTANT)
    Q_PROPERTY(nodgate::gui::CheckpointList* checkpoints READ checkpoints CONSTANT)
    Q_PROPERTY(nodgate::gui::Removal* removal READ removal CONSTANT)
    Q_PROPERTY(nodgate::gui::RunBrowser* browser READ browser CONSTANT)

public:
    enum Tab { ActivityTab, TerminalTab, ChangesTab, CheckpointsTab, ReceiptsTab, BrowserTab };
    Q_ENUM(Tab)

    CurrentRun(Connection& connection, Notice& notice, const RunList& runs);

    /// Shows another run, or a newer state of the same one. Null shows none.
    void set(const Json& run);
    const std::string& id() const { return m_run["id"].str(); }
    const Json& record() const { return m_run; }

    QString runId() const { return QString::fromStdString(id()); }
    QString name() const { return shown(m_run["name"].str()); }
    /// The task, or the command where there is none.
    QString task() const;
    QString wholeTask() const {
        return m_run["task"].str().empty() ? task() : shown(m_run["task"].str(), Layout::KeepLines);
    }
    QString repo() const { return shown(m_run["repo"].str()); }
    bool inWorkflow() const { return !m_run["workflow"].str().empty(); }
    QString runtime() const { return capitalised(m_run["runtime"].str()); }
    QString permissions() const;
    QString glyph() const { return lookOfRun(m_run).glyph; }
    QString word() const { return lookOfRun(m_run).word; }
    int tone() const { return lookOfRun(m_run).tone; }
    QString warnings() const { return inWindowWords(shownLines(m_run["warnings"])); }
    QString error() const { return inWindowWords(shown(m_run["error"].str(), Layout::KeepLines)); }
    bool live() const { return !m_run.isNull() && !hasEnded(m_run); }
    bool paused() const { return m_run["state"].str() == "paused"; }
    bool sealed() const { return m_run["sealed"].boolean(); }
    int changedFiles() const { return static_cast<int>(m_run["changed_files"].integer()); }
    bool hasFiles() const { return !m_run["files_removed"].boolean(); }
    /// What a lost link means for the agent; else empty.
    QString linkLoss() const;
    bool audited() const { return m_run["mode"].str() == "audit"; }
    /// A raised threat level and what it means; else empty.
    QString threat() const;
    int threatTone() const { return lookOfThreat(m_run).tone; }
    QString suggestedBundle() const;
    int tab() const { return m_tab; }
    void setTab(int tab);

    RowModel* levels() { return &m_levels; }
    RowModel* controls() { return &m_controls; }
    Timeline* timeline() { return &m_timeline; }
    ReceiptChain* receipts() { return &m_receipts; }
    Changes* changes() { return &m_changes; }
    RowModel* facts() { return &m_facts; }
    Landing* landing() { return &m_landing; }
    CheckpointList* checkpoints() { return &m_checkpoints; }
    Removal* removal() { return &m_removal; }
    RunBrowser* browser() { return &m_browser; }

    Q_INVOKABLE void togglePause();
    Q_INVOKABLE void stop();
    Q_INVOKABLE void lowerThreat();
    /// Opens the Receipts tab on this row of the chain.
    void showReceipt(int row);

Q_SIGNALS:
    void changed();
    void tabChanged();

private:
    /// Reads again what the open tab shows of the run's files.
    void refreshTab();

    Connection& m_connection;
    Notice& m_notice;
    const RunList& m_runs;
    Json m_run;
    int m_tab = TerminalTab;
    EntryList m_levels;
    EntryList m_controls;
    ReceiptChain m_receipts;
    Timeline m_timeline;
    Changes m_changes;
    EntryList m_facts;
    Landing m_landing;
    CheckpointList m_checkpoints;
    Removal m_removal;
    RunBrowser m_browser;
};

} // namespace nodgate::gui
