#include "app/gui/review/patch_text.h"

#include "app/gui/look.h"
#include "core/base/digest.h"
#include "core/highlight/words.h"

namespace nodgate::gui {
namespace {

Tone::Value toneOfLine(PatchLine::Kind kind) {
    return kind == PatchLine::Added     ? Tone::Good
           : kind == PatchLine::Removed ? Tone::Bad
           : kind == PatchLine::Hunk    ? Tone::Accent
                                        : Tone::Neutral;
}

/// Revealing a character lengthens the text, so it is done a range at a time. `styles` has one
/// number a byte: twice the ink, plus one where it is marked.
QVariantMap styledText(std::string_view text, const std::vector<int>& styles) {
    QString whole;
    QVariantList ranges;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end) {
        while (end < text.size() && styles[end] == styles[begin]) {
            ++end;
        }
        const QString part = shown(text.substr(begin, end - begin), Layout::KeepLines).replace('\t', "    ");
        if (styles[begin] != 0) {
            ranges << whole.size() << part.size() << styles[begin] / 2 << styles[begin] % 2;
        }
        whole += part;
    }
    return {{"text", whole}, {"ranges", ranges}};
}

} // namespace

PatchText::PatchText(std::string patch)
    : m_patch(std::move(patch)), m_lines(splitPatch(m_patch)), m_partners(m_lines.size(), -1),
      m_states(m_lines.size()) {
    for (int line = 0; line < std::ssize(m_lines); ++line) {
        if (m_lines[line].kind == PatchLine::File) {
            m_headings.push_back(line);
        }
    }
    pairLines();
}

void PatchText::pairLines() {
    const auto skip = [this](int line, PatchLine::Kind kind) {
        while (line < std::ssize(m_lines) && m_lines[line].kind == kind) {
            ++line;
        }
        return line;
    };
    for (int removed = 0; removed < std::ssize(m_lines);) {
        const int added = skip(removed, PatchLine::Removed);
        const int end = skip(added, PatchLine::Added);
        for (int step = 0; step < std::min(added - removed, end - added); ++step) {
            m_partners[removed + step] = added + step;
            m_partners[added + step] = removed + step;
        }
        removed = std::max(end, removed + 1);
    }
}

std::string_view PatchText::textOf(int line) const {
    return std::string_view(m_patch).substr(m_lines[line].offset, m_lines[line].size);
}

int PatchText::fileOf(int line) const {
    return static_cast<int>(std::ranges::upper_bound(m_headings, line) - m_headings.begin()) - 1;
}

int PatchText::startOf(int file) const {
    return file < fileCount() ? m_headings[file] : static_cast<int>(m_lines.size());
}

std::string PatchText::digestOf(int file) const {
    const std::size_t begin = m_lines[startOf(file)].offset;
    const std::size_t end = file + 1 < fileCount() ? m_lines[startOf(file + 1)].offset : m_patch.size();
    return sha256Hex(std::string_view(m_patch).substr(begin, end - begin));
}

highlight::State PatchText::stateBefore(int line, const highlight::Language& language) const {
    // A jump into a huge hunk starts afresh, at the price of a comment that began further up.
    constexpr int farthest = 2000;
    int at = line;
    while (!m_states[at] && at > std::max(0, line - farthest) && m_lines[at].kind != PatchLine::Hunk) {
        --at;
    }
    for (auto states = m_states[at].value_or(std::pair<highlight::State, highlight::State>());; ++at) {
        m_states[at] = states;
        const PatchLine::Kind kind = m_lines[at].kind;
        if (at == line) {
            return kind == PatchLine::Removed ? states.first : states.second;
        }
        if (kind == PatchLine::Context || kind == PatchLine::Removed) {
            states.first = highlight::readLine(language, textOf(at), states.first);
        }
        if (kind == PatchLine::Context || kind == PatchLine::Added) {
            states.second = highlight::readLine(language, textOf(at), states.second);
        }
    }
}

QVariantMap PatchText::shownLine(int line) const {
    const PatchLine& cut = m_lines[line];
    const std::string_view text = textOf(line);
    std::vector<int> styles(text.size());
    std::string_view heading = fileOf(line) >= 0 ? textOf(startOf(fileOf(line))) : "";
    heading.remove_suffix(heading.ends_with('"') ? 1 : 0);
    if (const auto* language = cut.kind >= PatchLine::Context ? highlight::languageOf(heading) : nullptr) {
        std::vector<highlight::Span> spans;
        highlight::readLine(*language, text, stateBefore(line, *language), &spans);
        for (const highlight::Span& span : spans) {
            std::fill(styles.data() + span.begin, styles.data() + span.end,
                      2 * (static_cast<int>(span.token) + 1));
        }
    }
    if (partnerOf(line) >= 0) {
        for (const highlight::Range& range : highlight::changedWords(text, textOf(partnerOf(line)))) {
            std::for_each(styles.data() + range.begin, styles.data() + range.end,
                          [](int& style) { ++style; });
        }
    }
    const auto number = [](int value) { return value > 0 ? QString::number(value) : QString(); };
    QVariantMap result = styledText(text, styles);
    result.insert({{"line", line},
                   {"oldNumber", number(cut.oldNumber)},
                   {"newNumber", number(cut.newNumber)},
                   {"sign", cut.kind == PatchLine::Added     ? "+"
                            : cut.kind == PatchLine::Removed ? "−"
                                                             : ""},
                   {"tone", static_cast<int>(toneOfLine(cut.kind))}});
    return result;
}

} // namespace nodgate::gui
