#include "app/gui/terminal/terminals.h"

#include "app/gui/terminal/transcript_file.h"
#include "app/gui/typed.h"
#include "app/gui/workbench.h"

#include <QDir>

#include <algorithm>

namespace nodgate::gui {
namespace {

constexpr int usualTerminalPixels = 13;
constexpr int leastTerminalPixels = 8;
constexpr int mostTerminalPixels = 32;

Entry tileOf(const Json& run) {
    return {.key = QString::fromStdString(run["id"].str()),
            .title = shown(run["name"].str()),
            .note = groupOf(run) == RunGroup::NeedsYou ? Terminals::tr("Needs you") : QString(),
            .look = lookOfRun(run),
            .available = !hasEnded(run)};
}

} // namespace

Terminals::Terminals(Workbench& app)
    : m_app(app),
      m_fontSize(std::clamp(app.settings()->value("terminalFontSize", usualTerminalPixels).toInt(),
                            leastTerminalPixels, mostTerminalPixels)),
      m_replay(*app.connection()) {
    connect(app.run(), &CurrentRun::changed, this,
            [this] { m_replay.setRun(m_app.runList().find(m_app.run()->id())); });
    connect(&app, &Workbench::runsChanged, this, &Terminals::updateTiles);
    connect(&app, &Workbench::pageChanged, this, &Terminals::updateTiles);
    addCommands();
}

void Terminals::addCommands() {
    Commands& commands = *m_app.commands();
    const auto onRun = [this] { return m_app.page() == Workbench::RunPage; };
    const auto inTerminal = [this](const QString& request) {
        return [this, request] {
            showTerminal();
            Q_EMIT m_app.commands()->requested(request);
        };
    };
    const auto showGrid = [this] {
        m_app.showPage(Workbench::GridPage);
        Q_EMIT m_app.commands()->requested("grid");
    };
    commands.add({"grid", tr("Show all live terminals"), "Ctrl+Shift+G", showGrid, {}, "grid"});
    commands.add({"openTile", tr("Open the run of this tile"), "Ctrl+Shift+Return", {}, [this] {
                      return m_app.page() == Workbench::GridPage && m_tiles.count() > 0;
                  }});
    commands.add({"findInTerminal", tr("Find in the terminal"), "Ctrl+Shift+F", inTerminal("findInTerminal"),
                  onRun, "search"});
    commands.add({"replay", tr("Play or pause the terminal's replay"), "Ctrl+Shift+Space",
                  [this] {
                      showTerminal();
                      m_replay.togglePlaying();
                  },
                  onRun, "play"});
    commands.add({"saveTranscript",
                  tr("Save the transcript as text"),
                  {},
                  inTerminal("saveTranscript"),
                  onRun,
                  "export"});
    commands.add({"zoomIn", tr("Enlarge the terminal's text"), "Ctrl++", [this] { zoom(1); }, {}, "plus"});
    commands.add({"zoomOut", tr("Shrink the terminal's text"), "Ctrl+-", [this] { zoom(-1); }, {}, "minus"});
    commands.add({"zoomReset",
                  tr("Reset the terminal's text size"),
                  "Ctrl+0",
                  [this] { zoom(usualTerminalPixels - m_fontSize); },
                  {},
                  "refresh"});
}

void Terminals::showTerminal() {
    if (m_app.run()->tab() != CurrentRun::TerminalTab) {
        m_app.run()->setTab(CurrentRun::TerminalTab);
    }
}

void Terminals::seek(qint64 ms) {
    showTerminal();
    m_replay.pause();
    m_replay.seek(ms);
}

void Terminals::open(const QString& run) {
    m_replay.leave();
    showTerminal();
    m_app.showRun(run);
    Q_EMIT m_app.commands()->requested("focusTerminal");
}

void Terminals::zoom(int steps) {
    m_fontSize = std::clamp(m_fontSize + steps, leastTerminalPixels, mostTerminalPixels);
    m_app.settings()->setValue("terminalFontSize", m_fontSize);
    Q_EMIT fontSizeChanged();
}

/// No tile moves or goes while the grid is shown, or keys would reach another agent.
void Terminals::updateTiles() {
    std::vector<const Json*> runs;
    for (int row = 0; m_app.page() == Workbench::GridPage && row < m_app.runList().count(); ++row) {
        runs.push_back(&m_app.runList().at(row));
    }
    std::ranges::sort(runs, {}, [](const Json* run) { return (*run)["started_ms"].integer(); });
    if (m_app.page() != Workbench::GridPage) {
        m_entries.clear();
    }
    for (const Json* run : runs) {
        Entry tile = tileOf(*run);
        if (const auto known = std::ranges::find(m_entries, tile.key, &Entry::key);
            known != m_entries.end()) {
            *known = std::move(tile);
        } else if (tile.available) {
            m_entries.push_back(std::move(tile));
        }
    }
    m_tiles.setEntries(m_entries);
    const auto needed =
        std::ranges::count_if(m_entries, [](const Entry& tile) { return !tile.note.isEmpty(); });
    m_summary = tr("%1 live").arg(std::ranges::count(m_entries, true, &Entry::available));
    m_summary += needed > 0 ? tr(", %1 waiting for you").arg(needed) : QString();
    Q_EMIT summaryChanged();
}

void Terminals::watch(const std::string& run) {
    ++m_watchers[run];
    m_app.connection()->call("terminal.watch", Json::object({{"run", run}}));
}

void Terminals::unwatch(const std::string& run) {
    if (--m_watchers[run] == 0) {
        m_watchers.erase(run);
        m_app.connection()->notify("terminal.unwatch", Json::object({{"run", run}}));
    }
}

QString Terminals::suggestedTranscript() const {
    return QDir::home().filePath("nodgate-" + m_app.run()->runId() + ".txt");
}

void Terminals::saveTranscript(const QString& path) {
    writeTranscript(*m_app.connection(), *m_app.notice(), m_app.run()->id(), absolutePath(path));
}

} // namespace nodgate::gui
