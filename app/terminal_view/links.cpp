#include "app/terminal_view/links.h"

#include <algorithm>

namespace nodgate {
namespace {

/// Empty for what is no URL.
QString plainTarget(const QString& text) {
    const QUrl url(text);
    return url.isValid() ? url.toString(QUrl::FullyEncoded | QUrl::RemoveUserInfo) : QString();
}

bool isUrlCharacter(char32_t character) {
    return character < 0x7F ? character > U' ' &&
                                  std::u32string_view(U"<>\"`|").find(character) == std::u32string_view::npos
                            : QChar::isLetterOrNumber(character);
}

/// How much of `text` is the URL that it begins with, less the punctuation of the sentence around it.
std::size_t urlSize(std::u32string_view text) {
    int open = 0;
    std::size_t size = 0;
    for (; size < text.size() && isUrlCharacter(text[size]); ++size) {
        open += text[size] == U'(' || text[size] == U'[' ? 1 : 0;
        if ((text[size] == U')' || text[size] == U']') && --open < 0) {
            break;
        }
    }
    return text.substr(0, size).find_last_not_of(U".,;:!?'*") + 1;
}

TerminalLink urlAt(const terminal::Screen& screen, CellEdge cell) {
    const auto reach = static_cast<int>(terminal::Link::maxBytes) / screen.state().cols + 1;
    terminal::LineNumber first = cell.line;
    while (first > cell.line - reach && screen.line(first - 1).wraps) {
        --first;
    }
    const LogicalLine line(screen, first, cell.line + reach + 1);
    const std::u32string_view text = line.text;
    for (auto at = text.find(U"http"); at != std::u32string_view::npos;) {
        const std::u32string_view rest = text.substr(at);
        const std::size_t size =
            rest.starts_with(U"http://") || rest.starts_with(U"https://") ? urlSize(rest) : 0;
        if (size > 0 && line.rangeOf(at, size).begin <= cell && cell < line.rangeOf(at, size).end) {
            const QString found = QString::fromUcs4(rest.data(), static_cast<qsizetype>(size));
            return {plainTarget(size <= terminal::Link::maxBytes ? found : QString()),
                    line.rangeOf(at, size)};
        }
        at = text.find(U"http", at + std::max<std::size_t>(size, 1));
    }
    return {};
}

} // namespace

TerminalLink TerminalLink::at(const terminal::Screen& screen, CellEdge cell) {
    const terminal::Line line = screen.line(cell.line);
    if (cell.col >= line.size()) {
        return {};
    }
    const auto targetAt = [&line](int col) {
        return line.cells[line.cells[col].width == 0 ? col - 1 : col].link.target();
    };
    const std::string_view target = targetAt(cell.col);
    CellRange range{cell, cell};
    while (range.begin.col > 0 && targetAt(range.begin.col - 1) == target) {
        --range.begin.col;
    }
    while (range.end.col < line.size() && targetAt(range.end.col) == target) {
        ++range.end.col;
    }
    const TerminalLink link =
        target.empty()
            ? urlAt(screen, cell)
            : TerminalLink{plainTarget(QString::fromLatin1(target.data(), std::ssize(target))), range};
    return link.target.isEmpty() ? TerminalLink() : link;
}

bool TerminalLink::opens() const {
    const QUrl url(target);
    return (url.scheme() == u"http" || url.scheme() == u"https") && !url.host().isEmpty();
}

} // namespace nodgate
