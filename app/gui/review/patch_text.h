#pragma once

#include "app/gui/review/patch_lines.h"
#include "core/highlight/syntax.h"

#include <QVariantMap>

namespace nodgate::gui {

/// A patch cut into lines and files. Colours are worked out only for the lines that are asked for.
class PatchText {
public:
    explicit PatchText(std::string patch = {});

    const std::vector<PatchLine>& lines() const { return m_lines; }
    std::string_view textOf(int line) const;
    /// The line that this one replaces or is replaced by; else -1.
    int partnerOf(int line) const { return m_partners[line]; }

    int fileCount() const { return static_cast<int>(m_headings.size()); }
    /// -1 before the first heading.
    int fileOf(int line) const;
    /// Its heading's line; for fileCount(), the end.
    int startOf(int file) const;
    std::string digestOf(int file) const;

    /// `text` and `ranges` for a CodeText, with `sign`, `tone`, `oldNumber` and `newNumber`.
    QVariantMap shownLine(int line) const;

private:
    void pairLines();
    highlight::State stateBefore(int line, const highlight::Language& language) const;

    std::string m_patch;
    std::vector<PatchLine> m_lines;
    std::vector<int> m_headings;
    std::vector<int> m_partners;
    /// The old and the new file's state before each line, where known.
    mutable std::vector<std::optional<std::pair<highlight::State, highlight::State>>> m_states;
};

} // namespace nodgate::gui
