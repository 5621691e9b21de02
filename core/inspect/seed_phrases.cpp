#include "core/base/digest.h"
#include "core/inspect/checksums.h"
#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"

#include <algorithm>
#include <bitset>
#include <optional>
#include <set>
#include <span>
#include <utility>
#include <vector>

namespace nodgate::inspect {
namespace {

constexpr std::size_t fewestWords = 12;
constexpr std::size_t mostWords = 24;
/// Room for a line break, indentation and a number.
constexpr std::size_t longestGap = 24;
/// Three words short of the shortest phrase, so a look at two words this often misses none.
constexpr std::size_t probeStride = 36;

constexpr std::size_t longestWord = 8;

class WordList {
public:
    WordList() {
        constexpr std::string_view words =
#include "seed_words.inc"
            ;
        int index = 0;
        scan::forEachRun(words, scan::isLetter, [&](std::string_view word) {
            const std::uint64_t key = keyOf(words, scan::offsetIn(words, word), word.size());
            m_sieve[hashOf(key)] = true;
            m_entries.push_back({key, index++});
        });
        std::ranges::sort(m_entries);
    }

    /// Has no branch to mispredict, and is wrong for one unlisted word in thirty.
    bool mayHold(std::string_view text, std::size_t at, std::size_t size) const {
        return m_sieve[hashOf(keyOf(text, at, size))];
    }

    /// -1 for a word that is not listed.
    int indexOf(std::string_view text, std::size_t at, std::size_t size) const {
        const std::uint64_t key = keyOf(text, at, size);
        const auto entry =
            m_sieve[hashOf(key)] ? std::ranges::lower_bound(m_entries, std::pair(key, 0)) : m_entries.end();
        return entry != m_entries.end() && entry->first == key ? entry->second : -1;
    }

private:
    /// The word in lower case as one number; 0 for one that is too long.
    static std::uint64_t keyOf(std::string_view text, std::size_t at, std::size_t size) {
        // Any eight bytes of this are a mask for some size.
        static constexpr signed char masks[2 * longestWord] = {-1, -1, -1, -1, -1, -1, -1, -1};
        std::uint64_t letters = 0;
        std::uint64_t mask = 0;
        if (at + longestWord <= text.size()) [[likely]] {
            std::memcpy(&letters, text.data() + at, longestWord);
        } else if (at < text.size()) {
            std::memcpy(&letters, text.data() + at, text.size() - at);
        }
        std::memcpy(&mask, masks + longestWord - size * std::size_t(size <= longestWord), longestWord);
        return (letters | 0x2020202020202020) & mask;
    }

    static std::size_t hashOf(std::uint64_t key) { return key * 0x9E3779B97F4A7C15 >> 48; }

    std::bitset<1 << 16> m_sieve;
    std::vector<std::pair<std::uint64_t, int>> m_entries;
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
    std::bitset<2048> seen;
    std::size_t different = 0;
    for (const SeedWord& word : words) {
        different += seen[word.index] ? 0 : 1;
        seen[word.index] = true;
    }
    const bool repeats = different + 2 < words.size();
    // Phrases made from a pattern repeat words too, such as that of all zeros or all ones.
    const bool patterned = different >= 7 || (different == 2 && words[0].index % 2047 == 0);
    if (repeats ? !patterned : std::ranges::is_sorted(words, {}, &SeedWord::index)) {
        return false;
    }
    std::set<std::string> gaps;
    for (std::size_t at = 1; at < words.size() && gaps.size() <= 2; ++at) {
        std::string gap(text.substr(words[at - 1].end, words[at].start - words[at - 1].end));
        std::erase_if(gap, [](unsigned char c) { return c <= ' ' || (c >= '0' && c <= '9'); });
        gaps.insert(gap);
    }
    return gaps.size() <= (repeats ? 1 : 2);
}

/// The listed words in a row around the one that begins at `start`.
void collectRow(std::string_view text, std::size_t start, const WordList& list, std::vector<SeedWord>& row) {
    for (;;) {
        const std::size_t end = scan::runStart(text, start, separatesWords);
        const std::size_t earlier = scan::runStart(text, end, scan::isLetter);
        if (start - end > longestGap || list.indexOf(text, earlier, end - earlier) < 0) {
            break;
        }
        start = earlier;
    }
    for (row.clear(); row.empty() || start - row.back().end <= longestGap;) {
        const std::size_t end = scan::runEnd(text, start, scan::isLetter);
        const int index = list.indexOf(text, start, end - start);
        if (index < 0) {
            break;
        }
        row.push_back({start, end, index});
        start = scan::runEnd(text, end, separatesWords);
    }
}

/// Where the first whole word after `at` begins, if it is listed and the next may be too; else 0.
std::size_t probe(std::string_view text, std::size_t at, const WordList& list) {
    const std::uint64_t letters = scan::testWindow(text, at, scan::letterBytes);
    // A word that begins in the window's last bytes may be cut short, and the next probe sees it.
    const std::uint64_t starts = letters & ~(letters << 1 | 1) & ~std::uint64_t(0) >> (longestWord + 1);
    const std::uint64_t later = starts & (starts - 1);
    const int first = std::countr_zero(starts) % 64;
    const int second = std::countr_zero(later) % 64;
    const int size = std::countr_one(letters >> first);
    const int passed =
        int(starts != 0) & int(list.mayHold(text, at + first, size)) &
        (int(later == 0) | int(list.mayHold(text, at + second, std::countr_one(letters >> second))));
    return passed != 0 && list.indexOf(text, at + first, size) >= 0 ? at + first : 0;
}

bool holdsPhrase(std::string_view text, std::span<const SeedWord> row) {
    // Only chance keeps a long row from holding a phrase, so this look at its start settles it.
    for (std::size_t first = 0; first + fewestWords <= row.size() && first < 64; ++first) {
        for (std::size_t count = fewestWords; count <= mostWords && first + count <= row.size(); count += 3) {
            const auto words = row.subspan(first, count);
            if (isLaidOutAsPhrase(text, words) && hasRightChecksum(words)) {
                return true;
            }
        }
    }
    return false;
}

/// Follows a text by the lengths of its words alone, which rules out most of it with no look-up.
class WordLengths {
public:
    explicit WordLengths(std::string_view text)
        : m_text(text), m_next(scan::testWindow(text, 0, scan::letterBytes)) {}

    /// Takes the windows of 64 bytes in turn. Where a twelfth word in a row may begin in this one, and
    /// all have the length of listed words, it returns a place before that row.
    std::optional<std::size_t> advance(std::size_t window) {
        const std::uint64_t letters =
            std::exchange(m_next, scan::testWindow(m_text, window + 64, scan::letterBytes));
        const auto ahead = [&](unsigned by) { return letters >> by | m_next << (64 - by); };
        const std::uint64_t starts = letters & ~(letters << 1 | std::exchange(m_inWord, letters >> 63));
        const std::uint64_t three = starts & ahead(1) & ahead(2);
        const std::uint64_t fitting =
            three & ~(ahead(3) & ahead(4) & ahead(5) & ahead(6) & ahead(7) & ahead(longestWord));
        const std::uint64_t others = starts & ~fitting;
        // Twelve words take 47 bytes, so a row that begins and ends within the window begins early.
        const std::uint64_t breaks = others & ~std::uint64_t(0) << 20;
        const bool goesOn = m_count + std::popcount(fitting & (others - 1) & ~others) >= fewestWords;
        const bool within =
            std::cmp_greater_equal(std::popcount(fitting & (breaks - 1) & ~breaks), fewestWords);
        const std::size_t from = goesOn ? m_rowStart : window;
        const int last = 63 - std::countl_zero(others | 1);
        m_count = (others == 0 ? m_count : 0) + std::popcount(fitting >> last);
        m_rowStart = others == 0 ? m_rowStart : window + last;
        return goesOn || within ? std::optional(from) : std::nullopt;
    }

private:
    std::string_view m_text;
    std::uint64_t m_next;
    std::uint64_t m_inWord = 0;
    std::size_t m_count = 0;
    std::size_t m_rowStart = 0;
};

} // namespace

void findSeedPhrases(std::string_view text, const std::function<void(std::string_view)>& visit) {
    static const WordList list;
    std::vector<SeedWord> row;
    WordLengths lengths(text);
    for (std::size_t window = 0, at = 0; window < text.size(); window += 64) {
        const std::optional<std::size_t> from = lengths.advance(window);
        if (!from) {
            continue;
        }
        for (at = std::max(at, *from); at < std::min(window + 64, text.size()); at += probeStride) {
            if (const std::size_t start = probe(text, at, list); start > 0) {
                collectRow(text, start, list, row);
                at = row.back().end;
                if (holdsPhrase(text, row)) {
                    visit(text.substr(row.front().start, at - row.front().start));
                }
            }
        }
    }
}

} // namespace nodgate::inspect
