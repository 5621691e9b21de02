#pragma once

#include "app/gui/connection.h"
#include "app/gui/review/changed_files.h"
#include "app/gui/review/diff_rows.h"
#include "app/gui/review/review_notes.h"

namespace nodgate::gui {

/// The reviewer's work on a run's diff: viewed marks, and comments that go back to the agent.
class Review : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The changes own their review")
    Q_PROPERTY(int viewedCount READ viewedCount NOTIFY changed)
    Q_PROPERTY(int unsentCount READ unsentCount NOTIFY changed)
    Q_PROPERTY(int strayCount READ strayCount NOTIFY changed)
    Q_PROPERTY(QString editing READ editing NOTIFY editingChanged)
    Q_PROPERTY(QString draft READ draft WRITE setDraft NOTIFY editingChanged)
    Q_PROPERTY(bool sending MEMBER m_sending NOTIFY changed)
    Q_PROPERTY(QString error MEMBER m_error NOTIFY changed)

public:
    Review(Connection& connection, const ChangedFiles& files, DiffRows& rows);
    ~Review() override { store(); }

    void setRun(const std::string& run);
    /// Finds the marks and comments their places in a new diff.
    void place();

    bool isViewed(int file) const { return file >= 0 && file < std::ssize(m_viewed) && m_viewed[file]; }
    int viewedCount() const { return static_cast<int>(std::ranges::count(m_viewed, true)); }
    int unsentCount() const;
    /// Unsent comments whose lines are no longer in the diff.
    int strayCount() const;
    /// Where the open comment stands; empty where none is open.
    QString editing() const;
    QString draft() const { return m_open >= 0 ? QString::fromStdString(m_notes.comments[m_open].text) : ""; }
    void setDraft(const QString& text);

    Q_INVOKABLE void toggleViewed(int file);
    /// Opens the comment on this line of the patch, or at the cursor for -1.
    Q_INVOKABLE void edit(int line);
    /// An empty comment is dropped.
    Q_INVOKABLE void finishEditing();
    Q_INVOKABLE void removeOpen();
    Q_INVOKABLE void send();

Q_SIGNALS:
    void changed();
    void editingChanged();

private:
    /// False where list and patch disagree; then no line is given another file's name.
    bool matches() const { return m_files.count() == m_rows.patch().fileCount(); }
    DiffRows::Notes notesForRows();
    int lineOf(const LineComment& comment) const;
    void deliver(const Json& run);
    void sent(const std::string& run, const std::string& message, const QString& error);
    fs::path file() const { return m_connection.paths().runs() / m_run / "review.json"; }
    void store();

    Connection& m_connection;
    const ChangedFiles& m_files;
    DiffRows& m_rows;
    std::string m_run;
    ReviewNotes m_notes;
    std::vector<bool> m_viewed;
    std::map<int, int> m_placed; ///< A line of the patch, and its comment.
    int m_open = -1;
    bool m_unreadable = false; ///< The stored notes are then left alone.
    bool m_sending = false;
    QString m_error;
    QTimer m_unsaved;
};

} // namespace nodgate::gui
