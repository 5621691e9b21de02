#include "app/gui/review/patch_lines.h"

#include "core/base/text.h"

#include <charconv>
#include <cstdint>
#include <cstring>

namespace nodgate::gui {
namespace {

class PatchSplitter {
public:
    explicit PatchSplitter(std::string_view patch) : m_patch(patch) {}

    std::vector<PatchLine> split() {
        for (std::size_t at = 0; at < m_patch.size();) {
            const std::string_view line = m_patch.substr(at, m_patch.find('\n', at) - at);
            read(line);
            at += line.size() + 1;
        }
        return std::move(m_rows);
    }

private:
    enum class Part { Header, Hunks, Binary };

    static std::int64_t numberAfter(std::string_view line, char sign) {
        int number = 0;
        line.remove_prefix(std::min(line.find(sign), line.size() - 1) + 1);
        std::from_chars(line.data(), line.data() + line.size(), number);
        return number;
    }

    void read(std::string_view line) {
        // Every line of a file's content has a sign before it, so none can pass for a header.
        if (line.starts_with("diff --git ")) {
            // A file that changes its type comes as a removal and an addition under one name.
            if (line != m_header) {
                m_rows.push_back({PatchLine::File, offsetOf(line), line.size()});
            }
            m_header = line;
            m_part = Part::Header;
        } else if (line.starts_with("@@ ")) {
            m_old = numberAfter(line, '-');
            m_new = numberAfter(line, '+');
            m_part = Part::Hunks;
            add(PatchLine::Hunk, line);
        } else if (m_part == Part::Hunks) {
            readContent(line);
        } else if (m_part == Part::Header) {
            readHeader(line);
        }
    }

    void readHeader(std::string_view line) {
        if (line == "GIT binary patch") {
            m_part = Part::Binary;
        }
        if (!line.starts_with("index ") && !line.starts_with("--- ") && !line.starts_with("+++ ")) {
            add(PatchLine::Note, line);
        }
    }

    void readContent(std::string_view line) {
        if (line.starts_with('+')) {
            add(PatchLine::Added, line.substr(1), 0, m_new++);
        } else if (line.starts_with('-')) {
            add(PatchLine::Removed, line.substr(1), m_old++, 0);
        } else if (line.starts_with(' ')) {
            add(PatchLine::Context, line.substr(1), m_old++, m_new++);
        } else {
            add(PatchLine::Note, line);
        }
    }

    void add(PatchLine::Kind kind, std::string_view text, std::int64_t before = 0, std::int64_t after = 0) {
        do {
            std::string_view piece = text.substr(0, PatchLine::longest);
            if (piece.size() < text.size()) {
                piece.remove_suffix(incompleteUtf8Tail(piece));
            }
            m_rows.push_back(
                {kind, offsetOf(piece), piece.size(), static_cast<int>(before), static_cast<int>(after)});
            text.remove_prefix(piece.size());
            before = after = 0;
        } while (!text.empty());
    }

    std::size_t offsetOf(std::string_view text) const {
        return static_cast<std::size_t>(text.data() - m_patch.data());
    }

    std::string_view m_patch;
    std::string_view m_header;
    std::vector<PatchLine> m_rows;
    Part m_part = Part::Header;
    std::int64_t m_old = 0;
    std::int64_t m_new = 0;
};

/// A path as git writes it: bare, or in quotes with the escapes of C. Without its a/ or b/.
std::string pathOf(std::string_view word) {
    if (word.size() < 4 || !word.starts_with('"') || !word.ends_with('"')) {
        return std::string(word.substr(2));
    }
    word = word.substr(3, word.size() - 4);
    std::string path;
    for (std::size_t at = 0; at < word.size(); ++at) {
        if (word[at] != '\\' || at + 1 == word.size()) {
            path += word[at];
            continue;
        }
        const std::string_view digits = word.substr(++at, 3);
        unsigned char byte = 0;
        const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), byte, 8);
        if (error == std::errc() && end - digits.data() == 3) {
            path += static_cast<char>(byte);
            at += 2;
        } else {
            const std::size_t letter = std::string_view("abtnvfr").find(word[at]);
            path += letter != std::string_view::npos ? static_cast<char>('\a' + letter) : word[at];
        }
    }
    return path;
}

} // namespace

std::string titleOfHeading(std::string_view line) {
    const std::string_view both = line.substr(std::min(line.size(), std::strlen("diff --git ")));
    const auto names = [](std::string_view word, std::string_view side) {
        return word.substr(word.starts_with('"') ? 1 : 0).starts_with(side);
    };
    std::vector<std::size_t> gaps;
    for (std::size_t at = both.find(' '); at != std::string_view::npos; at = both.find(' ', at + 1)) {
        if (names(both, "a/") && names(both.substr(at + 1), "b/")) {
            gaps.push_back(at);
        }
    }
    // A name may itself hold " b/". Unless the file was renamed, the true gap is the one in the middle.
    for (const std::size_t gap : gaps) {
        if (gaps.size() == 1 || gap == both.size() / 2) {
            const std::string before = pathOf(both.substr(0, gap));
            const std::string after = pathOf(both.substr(gap + 1));
            if (before == after || gaps.size() == 1) {
                return before == after ? after : join({before, after}, " → ");
            }
        }
    }
    return std::string(line);
}

std::vector<PatchLine> splitPatch(std::string_view patch) {
    return PatchSplitter(patch).split();
}

} // namespace nodgate::gui
