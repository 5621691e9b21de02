#pragma once

#include "app/gui/team/desk.h"

namespace nodgate::gui {

/// The registry of skills and their signers, as `nodgate skill` shows and changes them.
class SkillDesk : public nodgate::gui::Desk {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the desks")
    Q_PROPERTY(nodgate::gui::RowModel* list READ list CONSTANT)
    Q_PROPERTY(nodgate::gui::RowModel* signers READ signers CONSTANT)
    Q_PROPERTY(QStringList usable MEMBER m_usable NOTIFY listed)

public:
    using Desk::Desk;

    RowModel* list() { return &m_list; }
    RowModel* signers() { return &m_signers; }

    void refresh() override;
    Q_INVOKABLE void search(const QString& query);
    Q_INVOKABLE void sign(const QString& folder);
    Q_INVOKABLE void add(const QString& folder, bool replace, bool acceptFindings);
    /// Checks and scans its files again, and says what came of it.
    Q_INVOKABLE void check(const QString& name);
    Q_INVOKABLE void remove(const QString& name);
    Q_INVOKABLE void trust(const QString& key, const QString& name);
    Q_INVOKABLE void distrust(const QString& key);

Q_SIGNALS:
    void listed();

private:
    void report(const QString& place, const QString& success, const Json& skill);

    QString m_query;
    QStringList m_usable;
    EntryList m_list;
    EntryList m_signers;
};

} // namespace nodgate::gui
