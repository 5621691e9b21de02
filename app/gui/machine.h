#pragma once

#include "app/gui/connection.h"
#include "app/gui/row_model.h"

namespace nodgate::gui {

/// What this machine can enforce, as `nodgate doctor` finds it.
class Machine : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the machine")
    Q_PROPERTY(nodgate::gui::RowModel* checks READ checks CONSTANT)
    Q_PROPERTY(QString glyph READ glyph NOTIFY changed)
    Q_PROPERTY(QString word READ word NOTIFY changed)
    Q_PROPERTY(int tone READ tone NOTIFY changed)

public:
    explicit Machine(Connection& connection);

    RowModel* checks() { return &m_checks; }
    QString glyph() const { return m_look.glyph; }
    QString word() const { return m_look.word; }
    int tone() const { return m_look.tone; }

    Q_INVOKABLE void examine();

Q_SIGNALS:
    void changed();

private:
    void setReport(const Json& report);
    void setLook(Look look);

    Connection& m_connection;
    EntryList m_checks;
    Look m_look{"minus", tr("Not checked")};
};

} // namespace nodgate::gui
