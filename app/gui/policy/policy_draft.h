#pragma once

#include "app/gui/look.h"
#include "core/base/files.h"
#include "core/yamledit/document.h"

#include <QTimer>

#include <functional>
#include <optional>

namespace nodgate::gui {

/// The text in the policy editor, and its file. Unsaved text outlives the window in a file of its own,
/// and is replaced only after a question.
class PolicyDraft : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The policy editor owns its draft")
    Q_PROPERTY(QString text READ text WRITE setText NOTIFY changed)
    Q_PROPERTY(QString file READ file NOTIFY changed)
    Q_PROPERTY(QString title READ title NOTIFY changed)
    Q_PROPERTY(QString suggestedFile READ suggestedFile NOTIFY changed)
    Q_PROPERTY(bool modified READ modified NOTIFY changed)
    Q_PROPERTY(bool canUndo READ canUndo NOTIFY changed)
    Q_PROPERTY(QString question MEMBER m_question NOTIFY questionChanged)
    Q_PROPERTY(QString answer MEMBER m_answer NOTIFY questionChanged)

public:
    explicit PolicyDraft(fs::path keepsake);
    ~PolicyDraft() override;

    QString text() const { return m_text; }
    void setText(const QString& text) { change(text, "typing"); }
    /// Empty while it has none.
    QString file() const { return m_file; }
    QString title() const;
    QString suggestedFile() const;
    bool modified() const { return m_text != m_saved; }
    bool canUndo() const { return !m_history.empty(); }
    /// Absent while the text is not well-formed YAML.
    const std::optional<yamledit::Document>& document() const { return m_document; }
    /// The text with its relative paths made absolute, so that it means the same from any folder.
    std::string portableText() const;

    /// Takes up what the last window left unsaved, and returns whether there was any.
    bool restore();
    /// Runs `action` now, or once the user has agreed to lose what is unsaved.
    void guard(std::function<void()> action);
    /// A `text` that is not `kept` anywhere else counts as unsaved.
    void replace(const QString& text, const QString& file, const QString& title, bool kept);
    /// Throws where the file cannot be read.
    void load(const QString& file);
    /// Changes in a row with the same `cause` are undone as one. A failure goes to said().
    bool edit(const QString& cause, const std::function<void(yamledit::Document&)>& action);

    Q_INVOKABLE void save();
    Q_INVOKABLE void saveAs(const QString& path);
    Q_INVOKABLE void undo();
    Q_INVOKABLE void confirm();
    Q_INVOKABLE void keep() { ask({}, {}, {}); }

Q_SIGNALS:
    void changed();
    void replaced();
    void questionChanged();
    void fileWanted();
    void said(int tone, const QString& text);

private:
    void change(const QString& text, const QString& cause);
    void show(const QString& text);
    void ask(const QString& question, const QString& answer, std::function<void()> action);
    void write(const QString& file);
    void remember();

    fs::path m_keepsake;
    bool m_ownsKeepsake = false;
    QTimer m_delay;
    QString m_text;
    QString m_saved;
    QString m_file;
    QString m_title;
    bool m_windowsLines = false;
    std::optional<yamledit::Document> m_document;
    QStringList m_history;
    QString m_cause;
    QString m_question;
    QString m_answer;
    std::function<void()> m_pending;
};

} // namespace nodgate::gui
