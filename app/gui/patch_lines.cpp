#include "app/gui/patch_lines.h"

#include "core/base/text.h"

#include <charconv>
#include <cstdint>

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

} // namespace

std::vector<PatchLine> splitPatch(std::string_view patch) {
    return PatchSplitter(patch).split();
}

} // namespace nodgate::gui
