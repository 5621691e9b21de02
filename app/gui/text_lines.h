#pragma once

#include "app/gui/row_model.h"

namespace nodgate::gui {

/// A long untrusted text as rows, so that a view lays out only what it shows.
class TextLines : public RowModel {
public:
    TextLines() : RowModel({"line"}) {}

    int count() const override { return static_cast<int>(m_rows.size()); }
    void setText(std::string text) {
        constexpr std::size_t longest = 1000;
        beginResetModel();
        m_text = std::move(text);
        m_rows.clear();
        for (std::string_view rest = m_text; !rest.empty();) {
            std::string_view row = rest.substr(0, longest);
            row = row.substr(0, row.find('\n'));
            row.remove_suffix(row.size() == longest ? incompleteUtf8Tail(row) : 0);
            m_rows.push_back(row);
            rest.remove_prefix(row.size() + (rest.substr(row.size()).starts_with('\n') ? 1 : 0));
        }
        endResetModel();
    }

private:
    QVariantList values(int row) const override { return {shown(m_rows[row], Layout::KeepLines)}; }

    std::string m_text;
    std::vector<std::string_view> m_rows;
};

} // namespace nodgate::gui
