#pragma once

#include "app/gui/row_model.h"
#include "app/gui/terminal/replay.h"

namespace nodgate::gui {

class Workbench;

/// What the window's terminals share: their text size, the grid's tiles, the replay and commands.
class Terminals : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the terminals")
    Q_PROPERTY(int fontSize MEMBER m_fontSize NOTIFY fontSizeChanged)
    Q_PROPERTY(nodgate::gui::Replay* replay READ replay CONSTANT)
    /// A tile's `note` is set where it needs the user, and it is `available` while it is live.
    Q_PROPERTY(nodgate::gui::RowModel* tiles READ tiles CONSTANT)
    Q_PROPERTY(QString summary MEMBER m_summary NOTIFY summaryChanged)

public:
    explicit Terminals(Workbench& app);

    Replay* replay() { return &m_replay; }
    RowModel* tiles() { return &m_tiles; }

    /// Shows the current run's terminal as it was, in milliseconds since the run's start.
    void seek(qint64 ms);
    Q_INVOKABLE void zoom(int steps);
    /// Opens a run on its terminal.
    Q_INVOKABLE void open(const QString& run);
    Q_INVOKABLE QString suggestedTranscript() const;
    /// Writes all of the current run's output as plain text.
    Q_INVOKABLE void saveTranscript(const QString& path);

    /// The daemon knows one watcher a window, so the window counts its own.
    void watch(const std::string& run);
    void unwatch(const std::string& run);

Q_SIGNALS:
    void fontSizeChanged();
    void summaryChanged();

private:
    void addCommands();
    void showTerminal();
    void updateTiles();

    Workbench& m_app;
    int m_fontSize;
    Replay m_replay;
    EntryList m_tiles;
    std::vector<Entry> m_entries;
    QString m_summary;
    std::map<std::string, int> m_watchers;
};

} // namespace nodgate::gui
