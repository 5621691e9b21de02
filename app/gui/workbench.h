#pragma once

#include "app/gui/approvals/approval_queue.h"
#include "app/gui/command_palette.h"
#include "app/gui/commands.h"
#include "app/gui/evidence/evidence.h"
#include "app/gui/machine.h"
#include "app/gui/policy/policy_editor.h"
#include "app/gui/runs/current_run.h"
#include "app/gui/runs/run_form.h"
#include "app/gui/runs/run_rows.h"
#include "app/gui/runs/template_list.h"
#include "app/gui/team/identity_desk.h"
#include "app/gui/team/integration_desk.h"
#include "app/gui/team/skill_desk.h"
#include "app/gui/terminal/terminals.h"
#include "app/gui/window_layout.h"
#include "app/gui/workflows/workflows.h"

#include <QSize>

namespace nodgate::gui {

/// Everything that one window shows. The daemon owns the runs; this only mirrors them.
class Workbench : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The window is given its workbench")
    Q_PROPERTY(nodgate::gui::Connection* connection READ connection CONSTANT)
    Q_PROPERTY(nodgate::gui::Commands* commands READ commands CONSTANT)
    Q_PROPERTY(nodgate::gui::WindowSettings* settings READ settings CONSTANT)
    Q_PROPERTY(nodgate::gui::WindowLayout* layout READ layout CONSTANT)
    Q_PROPERTY(nodgate::gui::CommandPalette* palette READ palette CONSTANT)
    Q_PROPERTY(nodgate::gui::Starter* starter READ starter CONSTANT)
    Q_PROPERTY(nodgate::gui::TemplateList* templates READ templates CONSTANT)
    Q_PROPERTY(nodgate::gui::RunRows* rows READ rows CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* meters READ meters CONSTANT)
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
    Q_PROPERTY(nodgate::gui::PolicyEditor* policy READ policy CONSTANT)
    Q_PROPERTY(nodgate::gui::Workflows* workflows READ workflows CONSTANT)
    Q_PROPERTY(nodgate::gui::IdentityDesk* identities READ identities CONSTANT)
    Q_PROPERTY(nodgate::gui::SkillDesk* skills READ skills CONSTANT)
    Q_PROPERTY(nodgate::gui::IntegrationDesk* integrations READ integrations CONSTANT)
    Q_PROPERTY(int teamTab MEMBER m_teamTab NOTIFY pageChanged)

public:
    enum Page {
        HomePage,
        FormPage,
        RunPage,
        GridPage,
        PolicyPage,
        EvidencePage,
        WorkflowsPage,
        TeamPage,
        NoPage
    };
    Q_ENUM(Page)
    enum TeamTab { IdentitiesTab, SkillsTab, IntegrationsTab };
    Q_ENUM(TeamTab)

    Workbench(const Paths& paths, const fs::path& daemon);

    Connection* connection() { return &m_connection; }
    Commands* commands() { return &m_commands; }
    WindowSettings* settings() { return &m_settings; }
    WindowLayout* layout() { return &m_layout; }
    CommandPalette* palette() { return &m_palette; }
    Starter* starter() { return &m_starter; }
    TemplateList* templates() { return &m_templates; }
    RunRows* rows() { return &m_rows; }
    /// What the current run uses.
    RowModel* meters() { return &m_meters; }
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
    PolicyEditor* policy() { return &m_policy; }
    Workflows* workflows() { return &m_workflows; }
    IdentityDesk* identities() { return &m_identities; }
    SkillDesk* skills() { return &m_skills; }
    IntegrationDesk* integrations() { return &m_integrations; }
    int page() const { return m_page; }
    bool anyLive() const { return m_runs.anyLive() || m_workflows.anyLive(); }
    bool starting() const { return m_starter.busy(); }

    /// Whether the window is neither hidden nor minimised.
    bool onScreen() const { return m_onScreen; }
    void setOnScreen(bool onScreen);

    /// The size that new runs start with, so that their first screen needs no redrawing.
    void setTerminalSize(int rows, int cols);

    void showPage(int page);
    Q_INVOKABLE void showHome() { showPage(HomePage); }
    Q_INVOKABLE void showForm();
    Q_INVOKABLE void closeForm();
    /// A workflow asks and is answered under its own id, and then that workflow is shown.
    Q_INVOKABLE void showRun(const QString& id);
    /// Shows the run, and leaves the keyboard where it is.
    Q_INVOKABLE void browseRun(const QString& id);
    Q_INVOKABLE void copy(const QString& text);
    Q_INVOKABLE void startRun();
    Q_INVOKABLE void startTemplate(int row);
    Q_INVOKABLE void useTemplate(int row) { m_form.fill(m_templates.at(row).second); }
    Q_INVOKABLE void saveFormAsTemplate(const QString& name) { m_templates.save(name, m_form.answers()); }
    Q_INVOKABLE void saveRunAsTemplate(const QString& name);
    Q_INVOKABLE void startDemo() { start("demo.start", startParams()); }
    Q_INVOKABLE void resumeRun() { start("run.start", startParams().set("resume", m_run.id())); }
    /// Forks the current run; with no checkpoint, as its files are now.
    Q_INVOKABLE void forkRun(const QString& checkpoint);
    Q_INVOKABLE void stopAll() { m_connection.call("run.stopAll", Json::object()); }
    /// Opens the editor on a run's policy, with the rules of a fragment such as `network: {rules: [...]}`.
    void editPolicy(const QString& run, const QString& ruleYaml) {
        setPage(PolicyPage);
        m_policy.propose(run, ruleYaml);
    }

Q_SIGNALS:
    void pageChanged();
    /// The user has asked for a page, which is to have the keyboard.
    void pageEntered();
    void runsChanged();
    void startingChanged();
    void onScreenChanged();

private:
    void addWindowCommands();
    void addRunCommands();
    void addBulkCommands();
    void addPageCommands();
    QString nextInNeed() const;
    void subscribe();
    void restoreView();
    void rememberView();
    void withSettings(const std::function<void(const Json&)>& use);
    /// Opens the form on the current run's settings. `verb` is "fork" or "resume".
    void continueInForm(const QString& verb);
    void handleEvent(const Json& head);
    void forget(const std::string& run);
    void start(std::string_view method, Json params);
    void showStarted(const Json& run);
    Json startParams() const;
    void setPage(Page page);

    Connection m_connection;
    Commands m_commands;
    WindowSettings m_settings;
    Notice m_notice;
    WindowLayout m_layout{m_settings};
    Starter m_starter{m_connection};
    TemplateList m_templates;
    CommandPalette m_palette{*this};
    RunList m_runs;
    RunUsage m_usage{m_connection, m_runs};
    RunRows m_rows{m_runs, m_usage, m_settings};
    EntryList m_meters;
    CurrentRun m_run;
    ApprovalQueue m_queue;
    RunForm m_form;
    Machine m_machine;
    Page m_page = NoPage; ///< Until the daemon has answered, or failed to.
    bool m_followStart = false;
    bool m_onScreen = true;
    QSize m_terminalSize{80, 24};
    Terminals m_terminals{*this};
    Evidence m_evidence{m_connection, m_notice};
    PolicyEditor m_policy{m_connection, m_runs};
    Workflows m_workflows{*this};
    IdentityDesk m_identities{m_connection};
    SkillDesk m_skills{m_connection};
    IntegrationDesk m_integrations{m_connection};
    int m_teamTab = IdentitiesTab;
};

} // namespace nodgate::gui
