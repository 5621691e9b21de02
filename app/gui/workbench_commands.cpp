// The commands of the window's frame and of the current run, and those that lead to the pages.

#include "app/gui/workbench.h"

#include <QClipboard>
#include <QGuiApplication>

namespace nodgate::gui {

void Workbench::addWindowCommands() {
    const auto theme = [this](const char* name) {
        return [this, name] { m_layout.setProperty("theme", name); };
    };
    const auto step = [this](int steps) {
        return [this, steps] { showRun(m_rows.neighbour(m_run.runId(), steps)); };
    };
    const auto anyRun = [this] { return m_runs.count() > 0; };
    const auto online = [this] { return m_connection.online(); };
    m_commands.addFirst(
        {{"palette", tr("Find a run or a command"), "Ctrl+Shift+P", {}, {}, "search"},
         {"new", tr("New run"), "Ctrl+Shift+N", [this] { showForm(); }, {}, "plus"},
         {"attention", tr("Go to the next run that needs you"), "Ctrl+Shift+J",
          [this] { showRun(nextInNeed()); }, [this] { return !nextInNeed().isEmpty(); }, "bell"},
         {"next", tr("Go to the next run"), "Ctrl+PgDown", step(1), anyRun},
         {"previous", tr("Go to the previous run"), "Ctrl+PgUp", step(-1), anyRun},
         {"search", tr("Search the run list"), "Ctrl+Shift+L", {}, {}, "search"},
         {"pane", tr("Move the keyboard to the next pane"), "F6", {}, {}, "keyboard"},
         {"list",
          tr("Show or hide the run list"),
          "Ctrl+Shift+B",
          [this] { m_layout.toggle("listOpen"); },
          {},
          "pane_left"},
         {"queue",
          tr("Show or hide the approvals"),
          "Ctrl+Shift+W",
          [this] { m_layout.toggle("queueOpen"); },
          {},
          "pane_right"},
         {"layout", tr("Reset the panes"), {}, [this] { m_layout.resetPanes(); }, {}, "refresh"},
         {"machine",
          tr("This machine: checks, agents, secrets, key, daemon"),
          "Ctrl+,",
          [this] { showHome(); },
          {},
          "monitor"},
         {"shortcuts", tr("Keyboard shortcuts"), "Ctrl+Shift+H", {}, {}, "keyboard"},
         {"theme.system", tr("Theme: follow the system"), {}, theme("system"), {}, "monitor"},
         {"theme.light", tr("Theme: light"), {}, theme("light"), {}, "sun"},
         {"theme.dark", tr("Theme: dark"), {}, theme("dark"), {}, "moon"},
         {"demo", tr("Try the demo"), {}, [this] { startDemo(); }, [this] { return !starting(); }, "play"},
         {"daemon",
          tr("Start the daemon"),
          {},
          [this] { m_connection.open(); },
          std::not_fn(online),
          "play"}});
}

void Workbench::addRunCommands() {
    const auto open = [this] { return m_page == RunPage && m_connection.online(); };
    const auto live = [this, open] { return open() && m_run.live(); };
    const auto ended = [this, open] { return open() && !m_run.live(); };
    const auto resumable = [this, ended] { return ended() && m_run.hasFiles() && !starting(); };
    const auto tab = [this](int number, const QString& title, const char* glyph) {
        return WindowCommand{"tab" + QString::number(number),
                             title,
                             "Ctrl+" + QString::number(number + 1),
                             [this, number] {
                                 m_run.setTab(number);
                                 showRun(m_run.runId());
                             },
                             [this, number] {
                                 return number == CurrentRun::BrowserTab ? m_run.browser()->present()
                                                                         : !m_run.id().empty();
                             },
                             glyph};
    };
    m_commands.addFirst(
        {tab(CurrentRun::ActivityTab, tr("Show the activity"), "activity"),
         tab(CurrentRun::TerminalTab, tr("Show the terminal"), "terminal"),
         tab(CurrentRun::ChangesTab, tr("Show the changes"), "changes"),
         tab(CurrentRun::CheckpointsTab, tr("Show the checkpoints"), "checkpoint"),
         tab(CurrentRun::ReceiptsTab, tr("Show the receipts"), "lock"),
         tab(CurrentRun::BrowserTab, tr("Show the browser"), "globe"),
         {"browser.takeOver",
          tr("Take over this run's browser"),
          {},
          [this] {
              m_commands.run("tab" + QString::number(CurrentRun::BrowserTab));
              m_run.browser()->takeOver(true);
          },
          [this, open] { return open() && m_run.browser()->open() && !m_run.browser()->takenOver(); },
          "pointer"},
         {"browser.handBack",
          tr("Hand the browser back to the agent"),
          {},
          [this] { m_run.browser()->takeOver(false); },
          [this, open] { return open() && m_run.browser()->takenOver(); },
          "pointer"},
         {"run.pause", tr("Pause or continue this run"), "Ctrl+Shift+Z", [this] { m_run.togglePause(); },
          live, "pause"},
         {"run.stop", tr("Stop this run"), {}, [this] { m_run.stop(); }, live, "stop", true},
         {"run.resume", tr("Resume this run"), {}, [this] { resumeRun(); }, resumable, "play"},
         {"run.resumeWith",
          tr("Resume with a message or changes…"),
          {},
          [this] { continueInForm("resume"); },
          resumable,
          "play"},
         {"run.fork", tr("Fork this run"), {}, [this] { forkRun({}); }, open, "fork"},
         {"run.forkWith", tr("Fork with a new task…"), {}, [this] { continueInForm("fork"); }, open, "fork"},
         {"run.template", tr("Save this run as a template…"), {}, {}, open, "bookmark"},
         {"run.export", tr("Export this run's evidence…"), {}, {}, open, "export"},
         {"run.task", tr("Show this run's whole task"), {}, {}, open, "file"},
         {"run.copyId", tr("Copy this run's id"), {}, [this] { copy(m_run.runId()); }, open, "copy"},
         {"run.lower",
          tr("Lower this run's threat level"),
          {},
          [this] { m_run.lowerThreat(); },
          [this, live] { return live() && !m_run.threat().isEmpty(); },
          "shield_check"},
         {"run.remove", tr("Remove this run…"), {}, [this] { m_run.removal()->ask(); }, ended, "trash"}});
}

void Workbench::addPageCommands() {
    m_commands.add({"policy",
                    tr("Edit a policy"),
                    "Ctrl+Shift+Y",
                    [this] {
                        if (m_policy.runName().isEmpty()) {
                            m_policy.chooseRun(QString::fromStdString(m_run.id()));
                        }
                        setPage(PolicyPage);
                    },
                    {},
                    "sliders"});
    m_commands.add({"runPolicy",
                    tr("Edit this run's policy"),
                    {},
                    [this] { editPolicy(QString::fromStdString(m_run.id()), {}); },
                    [this] { return !m_run.id().empty(); },
                    "sliders"});
    m_commands.add({"evidence",
                    tr("Open evidence"),
                    "Ctrl+Shift+E",
                    [this] { showPage(EvidencePage); },
                    {},
                    "shield_check"});
    const auto addTeamTab = [this](const char* id, const QString& title, const char* glyph, TeamTab tab) {
        m_commands.add({id,
                        title,
                        {},
                        [this, tab] {
                            m_teamTab = tab;
                            showPage(TeamPage);
                        },
                        {},
                        glyph});
    };
    addTeamTab("identities", tr("Identities: tiers, scores, certificates"), "person", IdentitiesTab);
    addTeamTab("skills", tr("Skills and their signers"), "book", SkillsTab);
    addTeamTab("integrations", tr("Integrations: API, webhooks, telemetry"), "plug", IntegrationsTab);
}

QString Workbench::nextInNeed() const {
    QStringList ids;
    for (int at = 0; at < m_runs.count() && groupOf(m_runs.at(at)) == RunGroup::NeedsYou; ++at) {
        ids << QString::fromStdString(m_runs.at(at)["id"].str());
    }
    return ids.value(m_page == RunPage ? ids.indexOf(m_run.runId()) + 1 : 0, ids.value(0));
}

void Workbench::copy(const QString& text) {
    QGuiApplication::clipboard()->setText(text);
    m_notice.flash(tr("Copied %1").arg(shown(elided(text.toStdString(), 200))));
}

} // namespace nodgate::gui
