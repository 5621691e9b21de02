#include "core/base/digest.h"
#include "core/inspect/checksums.h"
#include "core/scan/alphabet.h"
#include "core/scan/instructions.h"

#include <algorithm>
#include <array>
#include <bitset>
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
            m_keys.at(index++) = key;
            m_slots[slotOf(key)] = static_cast<std::uint16_t>(index);
        });
    }

    /// Has no branch to mispredict, and is wrong for one unlisted word in thirty.
    bool mayHold(std::string_view text, std::size_t at, std::size_t size) const {
        return m_sieve[hashOf(keyOf(text, at, size))];
    }

    /// -1 for a word that is not listed.
    int indexOf(std::string_view text, std::size_t at, std::size_t size) const {
        return m_slots[slotOf(keyOf(text, at, size))] - 1;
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

    /// The slot that has `key`, or the free one where it would go.
    std::size_t slotOf(std::uint64_t key) const {
        std::size_t slot = hashOf(key) % m_slots.size();
        while (m_slots[slot] != 0 && m_keys[m_slots[slot] - 1] != key) {
            slot = (slot + 1) % m_slots.size();
        }
        return slot;
    }

    std::bitset<1 << 16> m_sieve;
    std::array<std::uint64_t, 2048> m_keys{};
    std::array<std::uint16_t, 1 << 13> m_slots{}; ///< A word's index plus one; 0 in a free slot.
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
/// `letters` are those of the window at `at`.
std::size_t probe(std::string_view text, std::size_t at, std::uint64_t letters, const WordList& list) {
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

/// Follows a text by the lengths of its words, which rules out most of it with no look-up.
class RowFinder {
public:
    /// The other bits of a window show how long its last words are.
    static constexpr std::size_t stride = 64 - longestWord;

    RowFinder(std::string_view text, const WordList& list) : m_text(text), m_list(list) {}

    /// Takes the windows in turn, each with its letters. Where a twelfth listed word in a row may begin in
    /// this one, it returns a place before that row; else npos.
    std::size_t advance(std::size_t window, std::uint64_t letters) {
        const std::uint64_t inWord = m_lastLetters >> (stride - 1) & 1;
        const std::uint64_t starts = letters & ~(letters << 1 | inWord) & ~std::uint64_t(0) >> longestWord;
        const std::uint64_t two = letters & letters >> 1;
        const std::uint64_t four = two & two >> 2;
        std::uint64_t fitting = starts & two >> 1 & ~(four & four >> 4 & letters >> longestWord);
        std::size_t from = std::string_view::npos;
        if (goesOn(starts, fitting) || mayLieWithin(starts, fitting)) [[unlikely]] {
            // The first word most likely ends the row, and the last puts the next one furthest off.
            fitting &= ~(unlisted(window, letters, std::countr_zero(fitting | lastBit)) |
                         unlisted(window, letters, 63 - std::countl_zero(fitting | 1)));
            if (goesOn(starts, fitting) && m_count > 0 && !lastWordMayBeListed(window - stride)) {
                m_count = 0;
                m_rowStart = window;
            }
            if (goesOn(starts, fitting)) {
                from = m_rowStart;
            } else if (mayLieWithin(starts, fitting)) {
                from = window;
            }
        }
        m_lastStarts = starts;
        m_lastLetters = letters;
        const std::uint64_t others = starts & ~fitting;
        const int last = 63 - std::countl_zero(others | 1);
        const std::size_t unbroken = -std::size_t(others == 0);
        m_count = (m_count & unbroken) + std::popcount(fitting >> last);
        m_rowStart = std::max(m_rowStart, (window + last) & ~unbroken);
        return from;
    }

private:
    static constexpr std::uint64_t lastBit = std::uint64_t(1) << 63;

    /// How many fitting words come before the first of `others`.
    static std::size_t countBefore(std::uint64_t fitting, std::uint64_t others) {
        return std::popcount(fitting & (others - 1) & ~others);
    }

    bool goesOn(std::uint64_t starts, std::uint64_t fitting) const {
        return m_count + countBefore(fitting, starts & ~fitting) >= fewestWords;
    }

    /// Twelve words take 47 bytes, so a row that begins and ends within the window begins early.
    static bool mayLieWithin(std::uint64_t starts, std::uint64_t fitting) {
        return std::popcount(fitting) >= int(fewestWords) &&
               countBefore(fitting, starts & ~fitting & ~std::uint64_t(0) << 12) >= fewestWords;
    }

    /// The bit for `place`, if no listed word begins there.
    std::uint64_t unlisted(std::size_t window, std::uint64_t letters, int place) const {
        return std::uint64_t(!m_list.mayHold(m_text, window + place, std::countr_one(letters >> place)))
               << place;
    }

    /// Of the window before this one. One with no word at all is too long a gap.
    bool lastWordMayBeListed(std::size_t window) const {
        return m_lastStarts != 0 && unlisted(window, m_lastLetters, 63 - std::countl_zero(m_lastStarts)) == 0;
    }

    std::string_view m_text;
    const WordList& m_list;
    std::uint64_t m_lastLetters = 0;
    std::uint64_t m_lastStarts = 0;
    std::size_t m_count = 0;
    std::size_t m_rowStart = 0;
};

/// Visits the phrases in the rows that probes from `at` up to `end` come upon. Returns where to go on.
[[gnu::noinline]] std::size_t searchRows(const scan::ClassifiedText& classified, std::size_t at,
                                         std::size_t end, const WordList& list, std::vector<SeedWord>& row,
                                         const std::function<void(std::string_view)>& visit) {
    const std::string_view text = classified.text();
    for (; at < std::min(end, text.size()); at += probeStride) {
        if (const std::size_t start = probe(text, at, classified.letters().window(at), list); start > 0) {
            collectRow(text, start, list, row);
            at = row.back().end;
            if (holdsPhrase(text, row)) {
                visit(text.substr(row.front().start, at - row.front().start));
            }
        }
    }
    return at;
}

} // namespace

void findSeedPhrases(const scan::ClassifiedText& classified,
                     const std::function<void(std::string_view)>& visit) {
    static const WordList list;
    std::vector<SeedWord> row;
    scan::withBestInstructions([&] {
        const std::string_view text = classified.text();
        const scan::ByteMarks letters = classified.letters();
        RowFinder finder(text, list);
        for (std::size_t window = 0, at = 0; window < text.size(); window += RowFinder::stride) {
            if (const std::size_t from = finder.advance(window, letters.window(window)); from < text.size()) {
                at = searchRows(classified, std::max(at, from), window + RowFinder::stride, list, row, visit);
            }
        }
    });
}

} // namespace nodgate::inspect
