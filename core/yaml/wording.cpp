#include "core/base/text.h"
#include "core/yaml/value.h"

#include <algorithm>

namespace nodgate::yaml {
namespace {

/// Insertions, deletions, replacements and swaps of neighbours.
std::size_t editDistance(std::string_view from, std::string_view to) {
    std::vector table(from.size() + 1, std::vector<std::size_t>(to.size() + 1));
    for (std::size_t i = 0; i <= from.size(); ++i) {
        for (std::size_t j = 0; j <= to.size(); ++j) {
            if (i == 0 || j == 0) {
                table[i][j] = i + j;
                continue;
            }
            table[i][j] = std::min({table[i - 1][j] + 1, table[i][j - 1] + 1,
                                    table[i - 1][j - 1] + (from[i - 1] == to[j - 1] ? 0 : 1)});
            if (i > 1 && j > 1 && from[i - 1] == to[j - 2] && from[i - 2] == to[j - 1]) {
                table[i][j] = std::min(table[i][j], table[i - 2][j - 2] + 1);
            }
        }
    }
    return table.back().back();
}

} // namespace

std::optional<std::string> nearestWord(std::string_view typed, const std::vector<std::string>& words) {
    std::optional<std::string> nearest;
    std::size_t best = std::string::npos;
    for (const std::string& word : words) {
        const std::size_t tolerated = std::max<std::size_t>(1, word.size() / 3);
        if (typed.size() > word.size() + tolerated) {
            continue;
        }
        const std::size_t distance = editDistance(toLower(typed), toLower(word));
        if (distance <= tolerated && distance < best) {
            best = distance;
            nearest = word;
        }
    }
    return nearest;
}

std::string suggestion(std::string_view typed, const std::vector<std::string>& words) {
    const auto nearest = nearestWord(typed, words);
    return (nearest ? "Did you mean \"" + *nearest + "\"? " : "") + "Use one of: " + join(words, ", ") + ".";
}

std::string cited(std::string_view text) {
    return "\"" + revealed(elided(text, 80)) + "\"";
}

Error errorAt(const std::string& file, int line, const std::string& path, const std::string& cause,
              std::string remedy) {
    return badInput(file + ":" + std::to_string(line) + ": " + (path.empty() ? "" : path + ": ") + cause,
                    std::move(remedy));
}

std::string memberPath(const std::string& parent, std::string_view key) {
    return parent + (parent.empty() ? "" : ".") + revealed(elided(key, 80));
}

std::string itemPath(const std::string& parent, std::size_t index) {
    return parent + "[" + std::to_string(index) + "]";
}

} // namespace nodgate::yaml
