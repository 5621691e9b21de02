#pragma once

#include "app/gui/review/patch_text.h"
#include "app/gui/row_model.h"

namespace nodgate::gui {

/// A patch as the rows of a view, unified or side by side, with a cursor for the keyboard.
class DiffRows : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("Its owner gives it a patch")
    Q_PROPERTY(bool sideBySide READ sideBySide WRITE setSideBySide NOTIFY arranged)
    Q_PROPERTY(int cursor READ cursor NOTIFY cursorMoved)
    Q_PROPERTY(int anchor READ anchor NOTIFY cursorMoved)
    Q_PROPERTY(int cursorFile READ cursorFile NOTIFY cursorMoved)
    Q_PROPERTY(int topRow MEMBER m_top NOTIFY scrolled)
    Q_PROPERTY(QVariant topHeading READ topHeading NOTIFY scrolled)

public:
    /// What a review adds to the bare patch.
    struct Notes {
        /// `title`, `flags` and `viewed`, as far as they are known. A viewed file is folded.
        std::function<QVariantMap(int file)> heading;
        std::function<bool(int file)> folded;
        /// Empty, or `text` and `sent`.
        std::function<QVariantMap(int line)> comment;
    };

    DiffRows();

    void setNotes(Notes notes) { m_notes = std::move(notes); }
    int count() const override { return static_cast<int>(m_rows.size()); }
    const PatchText& patch() const { return m_patch; }
    /// Call arrange() next, once the notes fit the new patch.
    void setPatch(std::string patch);
    void arrange();
    bool sideBySide() const { return m_sideBySide; }
    void setSideBySide(bool sideBySide);

    /// Rows, or -1. Those from the anchor to the cursor are selected.
    int cursor() const { return m_cursor; }
    int anchor() const { return m_anchor; }
    int cursorLine() const { return lineAt(m_cursor); }
    int cursorFile() const { return m_cursor >= 0 ? m_patch.fileOf(cursorLine()) : -1; }
    /// The view tells which row is at its top. These are that row's line, and its file's heading or false.
    int topLine() const { return lineAt(m_top); }
    QVariant topHeading() const;
    /// Goes back to these lines of the patch; -1 leaves that one as it is.
    void returnTo(int top, int cursor);

    Q_INVOKABLE void moveTo(int row, bool extend);
    Q_INVOKABLE void showFile(int file);
    /// `way` is 1 or -1.
    Q_INVOKABLE void stepFile(int way) { step(way, PatchLine::File); }
    Q_INVOKABLE void stepHunk(int way) { step(way, PatchLine::Hunk); }
    Q_INVOKABLE void copySelection() const;

Q_SIGNALS:
    void arranged();
    void cursorMoved();
    /// The view should put this row at its top.
    void jumped(int row);
    /// The same, for a row that was there before: a pinned heading may cover it.
    void returned(int row);
    void scrolled();

private:
    /// Lines of the patch, or -1. A row that fills the width has only `right`.
    struct Row {
        int left;
        int right;

        int line() const { return right >= 0 ? right : left; }
    };

    QVariantList values(int row) const override;
    std::vector<Row> rowsOfPatch() const;
    int lineAt(int row) const { return row >= 0 && row < count() ? m_rows[row].line() : -1; }
    QVariantMap headingOf(int file) const;
    /// The row that shows this line, or else the nearest before it.
    static int rowOfLine(const std::vector<Row>& rows, int line);
    void step(int way, PatchLine::Kind kind);
    void jumpTo(int row);

    Notes m_notes;
    PatchText m_patch;
    std::vector<Row> m_rows;
    bool m_sideBySide = false;
    int m_cursor = -1;
    int m_anchor = -1;
    int m_top = -1;
    /// A view asks for each role by itself, and colouring a line once is enough.
    mutable std::pair<int, QVariantList> m_last{-1, {}};
};

} // namespace nodgate::gui
