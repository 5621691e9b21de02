#pragma once

#include "app/gui/team/desk.h"

namespace nodgate::gui {

/// The agents' identities, as `nodgate identity` shows and changes them.
class IdentityDesk : public nodgate::gui::Desk {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the desks")
    Q_PROPERTY(nodgate::gui::RowModel* list READ list CONSTANT)
    Q_PROPERTY(QStringList usable MEMBER m_usable NOTIFY listed)

public:
    explicit IdentityDesk(Connection& connection);

    /// Each has its name as `key` and its public key as `note`. One that is revoked is not available.
    RowModel* list() { return &m_list; }

    void refresh() override;
    Q_INVOKABLE void create(const QString& name, const QString& ceiling, const QString& parent);
    Q_INVOKABLE void verify(const QString& name);
    Q_INVOKABLE void revoke(const QString& name, const QString& reason);
    Q_INVOKABLE void accept(const QString& name, const QString& certificate, const QString& certifier);
    Q_INVOKABLE void certify(const QString& key, const QString& days);
    /// The policy that it can never exceed; else empty.
    Q_INVOKABLE QString ceilingOf(const QString& name) const { return m_ceilings.value(name); }

Q_SIGNALS:
    void listed();

private:
    EntryList m_list;
    QStringList m_usable;
    QHash<QString, QString> m_ceilings;
    QTimer m_pause;
    bool m_wanted = false;
};

} // namespace nodgate::gui
