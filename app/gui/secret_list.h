#pragma once

#include "app/gui/connection.h"
#include "app/gui/row_model.h"

namespace nodgate::gui {

/// The names of nodgate's secrets in the desktop's keyring. A value goes in and never comes back.
class SecretList : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The machine owns its secrets")
    Q_PROPERTY(nodgate::gui::RowModel* names READ names CONSTANT)
    Q_PROPERTY(QString error MEMBER m_error NOTIFY changed)
    Q_PROPERTY(bool busy MEMBER m_busy NOTIFY changed)

public:
    explicit SecretList(Connection& connection) : m_connection(connection) {}

    RowModel* names() { return &m_names; }

    Q_INVOKABLE void refresh();
    Q_INVOKABLE void store(const QString& name, const QString& value);
    Q_INVOKABLE void remove(const QString& name);

Q_SIGNALS:
    void changed();
    void stored();

private:
    void ask(std::string_view method, Json params, const std::function<void(const Json&)>& done);
    void setStatus(bool busy, const QString& error);

    Connection& m_connection;
    EntryList m_names;
    QString m_error;
    bool m_busy = false;
};

} // namespace nodgate::gui
