#pragma once

#include "app/gui/row_model.h"

#include <deque>
#include <unordered_map>

namespace nodgate::gui {

/// Receipts, and the fields of the selected one. They are kept as text, which takes a fraction of
/// the memory, and parsed when a view asks for them.
class ReceiptList : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("A run or a bundle owns its receipts")
    Q_PROPERTY(int selected READ selected WRITE select NOTIFY selectedChanged)
    Q_PROPERTY(nodgate::gui::RowModel* fields READ fields CONSTANT)

public:
    ReceiptList();

    int count() const override { return static_cast<int>(m_lines.size()); }
    /// Null for a line that is not JSON.
    Json at(int row) const;
    /// A row, or -1.
    int selected() const { return m_selected; }
    void select(int row);
    RowModel* fields() { return &m_fields; }

    void clear();
    void append(std::vector<std::string> lines);
    /// Marks the rows from this one on as not to be relied on.
    void setFirstBroken(int row);

Q_SIGNALS:
    void selectedChanged();

private:
    QVariantList values(int row) const override;

    std::deque<std::string> m_lines;
    mutable std::unordered_map<int, Json> m_parsed;
    EntryList m_fields;
    int m_selected = -1;
    int m_firstBroken = INT_MAX;
};

/// A receipt's time, in milliseconds since 1970, and as the local time of day.
std::int64_t momentOf(const Json& receipt);
QString timeOf(const Json& receipt);

} // namespace nodgate::gui
