#include "core/review/patch_header.h"

#include <algorithm>

namespace nodgate::review {
namespace {

std::string octal(unsigned value, std::size_t digits) {
    std::string text(digits, '0');
    for (auto digit = text.rbegin(); digit != text.rend(); ++digit, value >>= 3) {
        *digit = static_cast<char>('0' + (value & 7));
    }
    return text;
}

std::string quotedPath(const std::string& path) {
    constexpr std::string_view special = "\a\b\t\n\v\f\r\"\\";
    constexpr std::string_view letters = "abtnvfr\"\\";
    std::string text;
    for (const char character : path) {
        const auto byte = static_cast<unsigned char>(character);
        if (const std::size_t at = special.find(character); at != std::string_view::npos) {
            text += {'\\', letters[at]};
        } else if (byte < 0x20 || byte >= 0x7F) {
            text += '\\' + octal(byte, 3);
        } else {
            text += character;
        }
    }
    return text.size() == path.size() ? text : '"' + text + '"';
}

std::string modeLines(const FileChange& change) {
    if (!change.before) {
        return "new file mode " + octal(change.after->mode, 6) + '\n';
    }
    if (!change.after) {
        return "deleted file mode " + octal(change.before->mode, 6) + '\n';
    }
    if (change.before->mode == change.after->mode) {
        return "";
    }
    return "old mode " + octal(change.before->mode, 6) + "\nnew mode " + octal(change.after->mode, 6) + '\n';
}

std::string sideName(const std::string& path, bool exists) {
    return exists ? quotedPath(path) + (path.find(' ') != std::string::npos ? "\t" : "") : "/dev/null";
}

} // namespace

std::string modeText(const std::optional<Entry>& entry) {
    return entry ? octal(entry->mode, 6) : "";
}

std::string sectionHeader(const FileChange& change) {
    const Entry before = change.before.value_or(Entry{});
    const Entry after = change.after.value_or(Entry{});
    std::string text = "diff --git " + quotedPath("a/" + change.oldPath) + ' ' +
                       quotedPath("b/" + change.newPath) + '\n' + modeLines(change);
    if (change.oldPath != change.newPath) {
        const unsigned similarity = before.id == after.id ? 100 : std::min(change.similarity, 99U);
        text += "similarity index " + std::to_string(similarity) + "%\nrename from " +
                quotedPath(change.oldPath) + "\nrename to " + quotedPath(change.newPath) + '\n';
    }
    if (before.id != after.id) {
        text += "index " + before.id.hex() + ".." + after.id.hex() +
                (before.mode == after.mode ? ' ' + octal(after.mode, 6) : "") + '\n';
    }
    return text;
}

std::string hunkPreamble(const FileChange& change) {
    return "--- " + sideName("a/" + change.oldPath, change.before.has_value()) + "\n+++ " +
           sideName("b/" + change.newPath, change.after.has_value()) + '\n';
}

} // namespace nodgate::review
