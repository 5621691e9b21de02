#pragma once

#include "app/gui/review/checkpoint_watch.h"
#include "app/gui/review/file_tree.h"

namespace nodgate::gui {

/// What a run has changed, and the user's review of it.
class Changes : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The current run owns its changes")
    Q_PROPERTY(nodgate::gui::ChangedFiles* files READ files CONSTANT)
    Q_PROPERTY(nodgate::gui::FileTree* fileTree READ fileTree CONSTANT)
    Q_PROPERTY(nodgate::gui::DiffRows* rows READ rows CONSTANT)
    Q_PROPERTY(nodgate::gui::Review* review READ review CONSTANT)
    Q_PROPERTY(bool landable READ landable NOTIFY changed)
    Q_PROPERTY(QString warnings MEMBER m_warnings NOTIFY changed)
    Q_PROPERTY(bool loading READ loading NOTIFY changed)
    Q_PROPERTY(bool stale MEMBER m_stale NOTIFY changed)
    Q_PROPERTY(QString summary READ summary NOTIFY changed)
    Q_PROPERTY(QString error MEMBER m_error NOTIFY changed)

public:
    explicit Changes(Connection& connection);

    ChangedFiles* files() { return &m_files; }
    FileTree* fileTree() { return &m_fileTree; }
    DiffRows* rows() { return &m_rows; }
    Review* review() { return &m_review; }
    /// The state of the run's files that the rows show; empty outside a git repository.
    const std::string& tree() const { return m_tree; }
    bool landable() const { return !m_tree.empty() && m_files.count() > 0; }
    bool loading() const { return m_loading; }
    QString summary() const { return m_files.summary(); }

    void setRun(const std::string& run);
    /// While they are on show, the changes look out for newer ones.
    void setShown(bool shown) { m_watch.setRun(shown ? m_run : ""); }
    Q_INVOKABLE void refresh();
    Q_INVOKABLE void cancel();

Q_SIGNALS:
    void changed();

private:
    /// A line of the diff, named so that it can be found in a later one.
    struct Spot {
        std::string path;
        int offset = 0; ///< From the file's heading.
    };
    /// Where the user is in a run's review.
    struct Place {
        Spot top;
        Spot cursor;
        std::set<std::string> leftOut;
    };

    Spot spotOf(int line) const;
    /// -1 where its file is no longer in the diff.
    int lineOf(const Spot& spot) const;
    void rememberPlace();
    void noteCheckpoint(const std::string& tree, std::int64_t moment);
    void setDiff(const Json& diff, std::string patch);
    void settle(const QString& error);

    LatestCall m_read;
    CheckpointWatch m_watch;
    std::string m_run;
    std::map<std::string, Place> m_places; ///< By run.
    ChangedFiles m_files;
    DiffRows m_rows;
    Review m_review;
    FileTree m_fileTree;
    std::string m_tree;
    QString m_warnings;
    QString m_error;
    std::int64_t m_askedMs = 0; ///< When the diff was last asked for.
    bool m_loading = false;
    bool m_stale = false;
};

} // namespace nodgate::gui
