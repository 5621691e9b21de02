#pragma once

#include "app/gui/connection.h"
#include "app/gui/notice.h"

namespace nodgate::gui {

/// The current run's browser: its page, who has it, and what the user can do to it.
class RunBrowser : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The current run owns its browser")
    Q_PROPERTY(bool present READ present NOTIFY changed)
    Q_PROPERTY(bool open READ open NOTIFY changed)
    Q_PROPERTY(bool takenOver READ takenOver NOTIFY changed)
    Q_PROPERTY(bool paused READ paused NOTIFY changed)
    Q_PROPERTY(bool takesInput READ takesInput NOTIFY changed)
    Q_PROPERTY(QString url READ url NOTIFY pageChanged)
    Q_PROPERTY(QString title READ title NOTIFY pageChanged)

public:
    RunBrowser(Connection& connection, Notice& notice);

    void setRun(const Json& run);
    /// Takes `url` and `title`, from the run's record or from a frame.
    void setPage(const Json& page);

    const std::string& runId() const { return m_run["id"].str(); }
    /// Whether the run has a browser, or had one.
    bool present() const { return m_run["runtime"].str() == "browser"; }
    /// Whether it can be watched and taken over now.
    bool open() const;
    bool takenOver() const { return open() && m_run["browser"]["taken_over"].boolean(); }
    bool paused() const { return m_run["state"].str() == "paused"; }
    bool takesInput() const { return takenOver() && !paused(); }
    QString url() const { return shown(m_address); }
    QString title() const { return m_title; }

    /// One `input` of `browser.input`. It is dropped unless takesInput().
    void send(const Json& input);
    /// The same, for a text of any length that a page can take.
    void sendText(const QString& text);

    Q_INVOKABLE void takeOver(bool on);
    Q_INVOKABLE void navigate(const QString& address);
    /// `step` is "back", "forward" or "reload".
    Q_INVOKABLE void go(const QString& step);
    Q_INVOKABLE void screenshot();

Q_SIGNALS:
    void changed();
    void pageChanged();
    /// The user has asked for the browser here, so the page is to have the keyboard.
    void wanted();
    /// The last moment to let go of keys and buttons.
    void handingBack();

private:
    /// Like send(), but a refusal becomes a notice.
    void request(const Json& input);

    Connection& m_connection;
    Notice& m_notice;
    Json m_run;
    std::string m_address;
    QString m_title;
};

} // namespace nodgate::gui
