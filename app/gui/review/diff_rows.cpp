#include "app/gui/review/diff_rows.h"

#include <QClipboard>
#include <QGuiApplication>

namespace nodgate::gui {

DiffRows::DiffRows() : RowModel({"heading", "isCode", "leftLine", "rightLine", "comments"}) {}

void DiffRows::setPatch(std::string patch) {
    m_patch = PatchText(std::move(patch));
    // The rows keep their number until arrange(), so that a view stays where it is.
    std::ranges::fill(m_rows, Row{-1, -1});
}

std::vector<DiffRows::Row> DiffRows::rowsOfPatch() const {
    std::vector<Row> rows;
    for (int line = 0; line < std::ssize(m_patch.lines()); ++line) {
        const PatchLine::Kind kind = m_patch.lines()[line].kind;
        const bool paired = m_sideBySide && kind >= PatchLine::Context;
        if (paired && kind != PatchLine::Added) {
            rows.push_back({line, kind == PatchLine::Context ? line : m_patch.partnerOf(line)});
        } else if (!paired || m_patch.partnerOf(line) < 0) {
            rows.push_back({-1, line});
        }
        if (kind == PatchLine::File && m_notes.folded && m_notes.folded(m_patch.fileOf(line))) {
            line = m_patch.startOf(m_patch.fileOf(line) + 1) - 1;
        }
    }
    return rows;
}

int DiffRows::rowOfLine(const std::vector<Row>& rows, int line) {
    int found = -1;
    for (int row = 0; line >= 0 && row < std::ssize(rows); ++row) {
        const int first = rows[row].left >= 0 ? rows[row].left : rows[row].right;
        if (first <= line && (found < 0 || rows[found].right != line)) {
            found = row;
        }
    }
    return found;
}

void DiffRows::arrange() {
    std::vector<Row> rows = rowsOfPatch();
    m_cursor = m_anchor = rowOfLine(rows, cursorLine());
    m_last.first = -1;
    replaceRows(rows.size(), [&] { m_rows = std::move(rows); });
    Q_EMIT arranged();
    Q_EMIT cursorMoved();
    Q_EMIT scrolled();
}

void DiffRows::setSideBySide(bool sideBySide) {
    if (std::exchange(m_sideBySide, sideBySide) != sideBySide) {
        const int top = topLine();
        arrange();
        returnTo(top, -1);
    }
}

void DiffRows::returnTo(int top, int cursor) {
    if (cursor >= 0) {
        moveTo(rowOfLine(m_rows, cursor), false);
    }
    if (top >= 0) {
        Q_EMIT returned(rowOfLine(m_rows, top));
    }
}

QVariantMap DiffRows::headingOf(int file) const {
    QVariantMap heading{{"file", file},
                        {"title", shown(titleOfHeading(m_patch.textOf(m_patch.startOf(file))))},
                        {"flags", QVariantList()}};
    heading.insert(m_notes.heading ? m_notes.heading(file) : QVariantMap());
    return heading;
}

QVariant DiffRows::topHeading() const {
    const int file = m_patch.fileOf(topLine());
    return file >= 0 ? QVariant(headingOf(file)) : QVariant(false);
}

void DiffRows::moveTo(int row, bool extend) {
    m_cursor = std::min(std::max(row, 0), count() - 1);
    m_anchor = extend && m_anchor >= 0 ? m_anchor : m_cursor;
    Q_EMIT cursorMoved();
}

void DiffRows::jumpTo(int row) {
    moveTo(row, false);
    Q_EMIT jumped(m_cursor);
}

void DiffRows::showFile(int file) {
    const auto found = std::ranges::find(m_rows, m_patch.startOf(std::max(file, 0)), &Row::right);
    if (found != m_rows.end()) {
        jumpTo(static_cast<int>(found - m_rows.begin()));
    }
}

void DiffRows::step(int way, PatchLine::Kind kind) {
    for (int row = m_cursor + way; row >= 0 && row < count(); row += way) {
        if (m_patch.lines()[m_rows[row].line()].kind == kind) {
            jumpTo(row);
            return;
        }
    }
}

void DiffRows::copySelection() const {
    QString text;
    for (int row = std::max(0, std::min(m_anchor, m_cursor)); row <= std::max(m_anchor, m_cursor); ++row) {
        const PatchLine& line = m_patch.lines()[m_rows[row].line()];
        const bool continues = line.kind >= PatchLine::Context && line.oldNumber == 0 && line.newNumber == 0;
        text += (text.isEmpty() || continues ? "" : "\n") +
                shown(m_patch.textOf(m_rows[row].line()), Layout::KeepLines);
    }
    QGuiApplication::clipboard()->setText(text);
}

QVariantList DiffRows::values(int row) const {
    const auto [left, right] = m_rows[row];
    if (m_last.first == row || m_rows[row].line() < 0) {
        return m_last.second;
    }
    const PatchLine::Kind kind = m_patch.lines()[m_rows[row].line()].kind;
    const QVariantMap heading = kind == PatchLine::File ? headingOf(m_patch.fileOf(right)) : QVariantMap();
    QVariantList comments;
    for (const int line : {left != right ? left : -1, right}) {
        if (QVariantMap comment = line >= 0 && m_notes.comment ? m_notes.comment(line) : QVariantMap();
            !comment.isEmpty()) {
            comment["line"] = line;
            comments << comment;
        }
    }
    const auto half = [this](int line) {
        return line >= 0 ? QVariant(m_patch.shownLine(line)) : QVariant(false);
    };
    m_last = {row,
              {heading.isEmpty() ? QVariant(false) : heading, kind >= PatchLine::Context, half(left),
               half(kind == PatchLine::File ? -1 : right), comments}};
    return m_last.second;
}

} // namespace nodgate::gui
