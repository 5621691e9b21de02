#pragma once

#include "app/gui/notice.h"
#include "app/gui/review/changes.h"

namespace nodgate::gui {

/// The Land sheet. It makes a branch of the very tree whose diff is on the screen.
class Landing : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The current run owns its landing")
    Q_PROPERTY(QString branch MEMBER m_branch NOTIFY edited)
    Q_PROPERTY(QString message MEMBER m_message NOTIFY edited)
    Q_PROPERTY(bool onlyChosen MEMBER m_onlyChosen NOTIFY edited)
    Q_PROPERTY(bool squash MEMBER m_squash NOTIFY edited)
    Q_PROPERTY(bool ontoHead MEMBER m_ontoHead NOTIFY edited)
    Q_PROPERTY(bool open MEMBER m_open NOTIFY changed)
    Q_PROPERTY(bool busy MEMBER m_busy NOTIFY changed)
    Q_PROPERTY(QString error MEMBER m_error NOTIFY changed)

public:
    Landing(Connection& connection, Notice& notice, Changes& changes);

    void setRun(const std::string& run);
    /// While the diff is being read, the sheet opens once it is on the screen.
    Q_INVOKABLE void show();
    Q_INVOKABLE void close() { setStatus(false, {}); }
    Q_INVOKABLE void land();

Q_SIGNALS:
    void edited();
    void changed();

private:
    void followChoice();
    void followDiff();
    void finish(const std::string& run, const Json& result);
    void setStatus(bool open, const QString& error);

    Connection& m_connection;
    Notice& m_notice;
    Changes& m_changes;
    std::string m_run;
    std::string m_tree; ///< What the diff showed when the sheet opened.
    QString m_branch;
    QString m_message;
    QString m_error;
    bool m_onlyChosen = false;
    bool m_squash = false;
    bool m_ontoHead = false;
    bool m_open = false;
    bool m_awaitsDiff = false;
    bool m_busy = false;
};

} // namespace nodgate::gui
