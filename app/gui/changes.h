#pragma once

#include "app/gui/file_tree.h"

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
    Q_PROPERTY(bool loading MEMBER m_loading NOTIFY changed)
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
    QString summary() const { return m_files.summary(); }

    void setRun(const std::string& run);
    Q_INVOKABLE void refresh();
    Q_INVOKABLE void cancel();

Q_SIGNALS:
    void changed();

private:
    void setDiff(const Json& diff, std::string patch);
    void settle(const QString& error);

    LatestCall m_read;
    std::string m_run;
    ChangedFiles m_files;
    DiffRows m_rows;
    Review m_review;
    FileTree m_fileTree;
    std::string m_tree;
    QString m_warnings;
    QString m_error;
    bool m_loading = false;
};

} // namespace nodgate::gui
