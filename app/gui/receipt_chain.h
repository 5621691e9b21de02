#pragma once

#include "app/gui/connection.h"
#include "app/gui/row_model.h"

namespace nodgate::gui {

/// The receipts of one run, fetched a page at a time, and the fields of the selected one.
class ReceiptChain : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The current run owns its receipts")
    Q_PROPERTY(int selected READ selected WRITE select NOTIFY selectedChanged)
    Q_PROPERTY(nodgate::gui::RowModel* fields READ fields CONSTANT)

public:
    explicit ReceiptChain(Connection& connection);

    int count() const override { return static_cast<int>(m_receipts.size()); }
    const Json& at(int row) const { return m_receipts[row]; }
    /// A row, or -1.
    int selected() const { return m_selected; }
    void select(int row);
    RowModel* fields() { return &m_fields; }

    void setRun(const std::string& run);

Q_SIGNALS:
    void selectedChanged();

private:
    QVariantList values(int row) const override;
    void fetch();
    void append(const Json::Array& page);

    Connection& m_connection;
    std::string m_run;
    Json::Array m_receipts;
    EntryList m_fields;
    int m_selected = -1;
    int m_generation = 0; ///< Tells a late reply about another run from the awaited one.
    bool m_fetching = false;
    bool m_behind = false; ///< More receipts were announced during a fetch.
};

/// A receipt's local time of day.
QString timeOf(const Json& receipt);

} // namespace nodgate::gui
