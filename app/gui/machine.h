#pragma once

#include "app/gui/secret_list.h"

namespace nodgate::gui {

/// What this machine can enforce, as `nodgate doctor` finds it, and what it has: daemon, key and secrets.
class Machine : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the machine")
    Q_PROPERTY(nodgate::gui::RowModel* checks READ checks CONSTANT)
    Q_PROPERTY(QString glyph READ glyph NOTIFY changed)
    Q_PROPERTY(QString word READ word NOTIFY changed)
    Q_PROPERTY(int tone READ tone NOTIFY changed)
    Q_PROPERTY(QString publicKey MEMBER m_publicKey NOTIFY changed)
    Q_PROPERTY(QString daemon READ daemon NOTIFY changed)
    Q_PROPERTY(nodgate::gui::SecretList* secrets READ secrets CONSTANT)

public:
    explicit Machine(Connection& connection);

    RowModel* checks() { return &m_checks; }
    QString glyph() const { return m_look.glyph; }
    QString word() const { return m_look.word; }
    int tone() const { return m_look.tone; }

    QString daemon() const;
    SecretList* secrets() { return &m_secrets; }

    Q_INVOKABLE void examine();
    /// The checks take a second of the processor, which a window that is opening needs for itself.
    void examineSoon();
    Q_INVOKABLE void stopDaemon() { m_connection.call("daemon.stop", Json::object()); }
    /// What an MCP client is to run in place of `server`.
    Q_INVOKABLE QString wrapCommand(const QString& server, const QString& policy, bool sandboxed) const;

Q_SIGNALS:
    void changed();

private:
    void setReport(const Json& report);
    void setLook(Look look);

    Connection& m_connection;
    EntryList m_checks;
    SecretList m_secrets{m_connection};
    QString m_publicKey;
    Look m_look{"minus", tr("Not checked")};
};

} // namespace nodgate::gui
