#pragma once

#include "app/gui/connection.h"
#include "app/gui/row_model.h"

namespace nodgate::gui {

/// What answers have left behind: their history over all runs, and the grants in force. Each list
/// is read only while it is shown.
class ApprovalRecords : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The queue owns the records")
    Q_PROPERTY(int view READ view WRITE setView NOTIFY viewChanged)
    Q_PROPERTY(nodgate::gui::RowModel* history READ history CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* grants READ grants CONSTANT)
    Q_PROPERTY(bool hasOlder READ hasOlder NOTIFY loaded)
    Q_PROPERTY(QString problem MEMBER m_problem NOTIFY loaded)

public:
    enum View { Waiting, History, Grants };
    Q_ENUM(View)

    explicit ApprovalRecords(Connection& connection);

    int view() const { return m_view; }
    void setView(int view);
    /// An entry's key is its run.
    RowModel* history() { return &m_history; }
    /// An entry's key is its id, and its note the rule.
    RowModel* grants() { return &m_grants; }
    bool hasOlder() const { return !m_older.isNull(); }

    Q_INVOKABLE void readOlder() { readHistory(m_older); }
    Q_INVOKABLE void revoke(const QString& grant);

Q_SIGNALS:
    void viewChanged();
    void loaded();

private:
    void refresh();
    void readHistory(const Json& before);
    Entry entryOfAnswer(const Json& answer) const;
    Entry entryOfGrant(const Json& grant) const;
    void setProblem(const QString& problem);

    Connection& m_connection;
    LatestCall m_read{m_connection};
    int m_view = Waiting;
    std::vector<Entry> m_answers;
    EntryList m_history;
    EntryList m_grants;
    Json m_older;
    QString m_problem;
};

} // namespace nodgate::gui
