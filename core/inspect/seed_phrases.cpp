#include "core/base/digest.h"
#include "core/inspect/checksums.h"
#include "core/scan/alphabet.h"

#include <algorithm>
#include <set>
#include <span>
#include <vector>

namespace nodgate::inspect {
namespace {

constexpr std::size_t fewestWords = 12;
constexpr std::size_t mostWords = 24;
/// Room for a line break, indentation and a number.
constexpr std::size_t longestGap = 24;
/// Less than the shortest phrase, so looking at one word in each stretch of this length misses none.
constexpr std::size_t probeStride = 40;

/// Words have at most eight letters, so each is one number.
class WordList {
public:
    WordList() {
        constexpr std::string_view words =
#include "seed_words.inc"
            ;
        int index = 0;
        scan::forEachRun(words, scan::isLetter, [&](std::string_view word) {
            const std::size_t slot = slotOf(keyOf(word));
            m_keys[slot] = keyOf(word);
            m_indexes[slot] = static_cast<std::int16_t>(index++);
        });
    }

    /// -1 for a word that is not listed.
    int indexOf(std::string_view word) const {
        if (word.size() < 3 || word.size() > 8) {
            return -1;
        }
        const std::size_t slot = slotOf(keyOf(word));
        return m_keys[slot] == 0 ? -1 : m_indexes[slot];
    }

private:
    static constexpr unsigned slotBits = 13;

    static std::uint64_t keyOf(std::string_view word) {
        std::uint64_t key = 0;
        for (const unsigned char letter : word) {
            key = key << 8 | letter | 0x20;
        }
        return key;
    }

    std::size_t slotOf(std::uint64_t key) const {
        std::size_t slot = key * 0x9E3779B97F4A7C15 >> (64 - slotBits);
        while (m_keys[slot] != 0 && m_keys[slot] != key) {
            slot = (slot + 1) % m_keys.size();
        }
        return slot;
    }

    std::array<std::uint64_t, 1 << slotBits> m_keys{};
    std::array<std::int16_t, 1 << slotBits> m_indexes{};
};

struct SeedWord {
    std::size_t start;
    std::size_t end;
    int index;
};

bool separatesWords(char c) {
    return !scan::isLetter(c);
}

bool hasRightChecksum(std::span<const SeedWord> words) {
    std::string bytes((words.size() * 11 + 7) / 8, '\0');
    for (std::size_t bit = 0; bit < words.size() * 11; ++bit) {
        const int value = words[bit / 11].index >> (10 - bit % 11) & 1;
        bytes[bit / 8] = static_cast<char>(bytes[bit / 8] | value << (7 - bit % 8));
    }
    const std::string digest = sha256Hex(std::string_view(bytes).substr(0, words.size() * 4 / 3));
    const unsigned first = scan::hexValue(digest[0]) << 4 | scan::hexValue(digest[1]);
    return (first ^ static_cast<unsigned char>(bytes.back())) >> (8 - words.size() / 3) == 0;
}

/// One row of twelve in sixteen has a right checksum by chance, so code and sorted lists of common
/// words must be told apart by their form: code repeats names, with uneven punctuation between them.
bool isLaidOutAsPhrase(std::string_view text, std::span<const SeedWord> words) {
    std::set<int> indexes;
    std::set<std::string> gaps;
    for (std::size_t at = 0; at < words.size(); ++at) {
        indexes.insert(words[at].index);
        if (at > 0) {
            std::string gap(text.substr(words[at - 1].end, words[at].start - words[at - 1].end));
            std::erase_if(gap, [](char c) { return scan::isDigit(c) || (c >= 0 && c <= ' '); });
            gaps.insert(gap);
        }
    }
    const bool repeats = indexes.size() + 2 < words.size();
    return gaps.size() <= (repeats ? 1 : 2) && (!repeats || gaps.begin()->empty()) &&
           (repeats || !std::ranges::is_sorted(words, {}, &SeedWord::index)) && indexes.size() > 1;
}

/// The listed words in a row around the one that begins at `start`.
void collectRow(std::string_view text, std::size_t start, const WordList& list, std::vector<SeedWord>& row) {
    for (;;) {
        const std::size_t end = scan::runStart(text, start, separatesWords);
        const std::size_t earlier = scan::runStart(text, end, scan::isLetter);
        if (start - end > longestGap || list.indexOf(text.substr(earlier, end - earlier)) < 0) {
            break;
        }
        start = earlier;
    }
    for (row.clear(); row.empty() || start - row.back().end <= longestGap;) {
        const std::size_t end = scan::runEnd(text, start, scan::isLetter);
        const int index = list.indexOf(text.substr(start, end - start));
        if (index < 0) {
            break;
        }
        row.push_back({start, end, index});
        start = scan::runEnd(text, end, separatesWords);
    }
}

bool holdsPhrase(std::string_view text, std::span<const SeedWord> row) {
    // Only chance keeps a long row from holding a phrase, so this look at its start settles it.
    for (std::size_t first = 0; first + fewestWords <= row.size() && first < 256; ++first) {
        for (std::size_t count = fewestWords; count <= mostWords && first + count <= row.size(); count += 3) {
            const auto words = row.subspan(first, count);
            if (hasRightChecksum(words) && isLaidOutAsPhrase(text, words)) {
                return true;
            }
        }
    }
    return false;
}

} // namespace

void findSeedPhrases(std::string_view text, const std::function<void(std::string_view)>& visit) {
    static const WordList list;
    std::vector<SeedWord> row;
    for (std::size_t at = probeStride; at < text.size(); at += probeStride) {
        at = scan::runEnd(text, at, separatesWords);
        const std::size_t start = scan::runStart(text, at, scan::isLetter);
        at = scan::runEnd(text, at, scan::isLetter);
        if (list.indexOf(text.substr(start, at - start)) >= 0) {
            collectRow(text, start, list, row);
            at = row.back().end;
            if (holdsPhrase(text, row)) {
                visit(text.substr(row.front().start, at - row.front().start));
            }
        }
    }
}

} // namespace nodgate::inspect
