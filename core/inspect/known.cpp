#include "core/inspect/known.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/inspect/shape.h"
#include "core/scan/alphabet.h"
#include "core/scan/instructions.h"

#include <algorithm>
#include <cstring>

namespace nodgate::inspect {
namespace {

constexpr std::size_t gramSize = 4;
constexpr unsigned sieveBits = 17;
constexpr std::size_t shortestPiece = 16;
/// Longer than the prefix that a format gives to all its tokens.
constexpr std::size_t surePiece = 40;

/// Setting this bit folds letter case. It joins a few other characters too, which does no harm.
constexpr char caseBit = 0x20;

std::uint32_t gramAt(const char* bytes) {
    std::uint32_t gram = 0;
    std::memcpy(&gram, bytes, gramSize);
    return gram | caseBit * 0x01010101U;
}

std::size_t sieveBit(std::uint32_t gram) {
    return gram * 0x9E3779B1U >> (32 - sieveBits);
}

/// The first of the places `stride` apart whose gram is in the sieve; else one with no room for a gram.
std::size_t sift(std::string_view text, std::size_t at, std::size_t stride, const std::uint64_t* sieve) {
    const auto passes = [&](std::size_t place) {
        const std::size_t bit = sieveBit(gramAt(text.data() + place));
        return sieve[bit / 64] >> bit % 64;
    };
    while (at + 3 * stride + gramSize <= text.size() &&
           ((passes(at) | passes(at + stride) | passes(at + 2 * stride) | passes(at + 3 * stride)) & 1) ==
               0) {
        at += 4 * stride;
    }
    while (at + gramSize <= text.size() && (passes(at) & 1) == 0) {
        at += stride;
    }
    return at;
}

/// The longest part of `text` around `at` that is the same as `needle` around `offset`.
std::string_view sharedPart(std::string_view text, std::size_t at, std::string_view needle,
                            std::size_t offset) {
    const auto same = [](char left, char right) { return (left | caseBit) == (right | caseBit); };
    std::size_t before = 0;
    while (before < std::min(at, offset) && same(text[at - before - 1], needle[offset - before - 1])) {
        ++before;
    }
    std::size_t after = gramSize;
    while (at + after < text.size() && offset + after < needle.size() &&
           same(text[at + after], needle[offset + after])) {
        ++after;
    }
    return text.substr(at - before, before + after);
}

bool givesAway(std::string_view part, std::string_view needle) {
    return part.size() == needle.size() ||
           (part.size() >= std::clamp(needle.size() / 2, shortestPiece, surePiece) && !isWordy(part) &&
            !isMonotonous(part));
}

} // namespace

void Known::addSecret(const std::string& name, std::string_view value) {
    add({name, false, std::string(trimmed(value))});
}

void Known::addCanary(const std::string& name, std::string_view value) {
    add({name, true, std::string(trimmed(value))});
}

void Known::add(Value value) {
    if (value.text.size() < shortest) {
        return;
    }
    std::string text = value.text;
    m_values.push_back(std::move(value));
    m_sieve.resize((1 << sieveBits) / 64);
    addNeedle(text);
    // A host name loses its letter case, and base64 in it can then be matched but not decoded.
    for (std::size_t skip = 0; skip < 3 && text.size() >= shortestPiece; ++skip) {
        addNeedle(toBase64(text.substr(skip, std::min(surePiece * 3, (text.size() - skip) / 3 * 3))));
    }
    // Text is also searched with its separators taken out, and then the value has lost its own.
    for (const std::string_view kept : {"_-", ""}) {
        const auto separates = [&](char c) {
            return !scan::isAlnum(c) && kept.find(c) == std::string_view::npos;
        };
        if (std::erase_if(text, separates) > 0 && text.size() >= shortestPiece) {
            addNeedle(text);
        }
    }
    std::ranges::stable_sort(m_grams, {}, &Gram::bytes);
}

void Known::addNeedle(std::string_view spelling) {
    for (std::uint32_t offset = 0; offset + gramSize <= spelling.size(); ++offset) {
        const std::uint32_t gram = gramAt(spelling.data() + offset);
        m_grams.push_back({gram, static_cast<std::uint32_t>(m_needles.size()), offset});
        m_sieve[sieveBit(gram) / 64] |= std::uint64_t(1) << sieveBit(gram) % 64;
    }
    m_shortestNeedle = std::min(m_shortestNeedle, spelling.size());
    m_needles.push_back({m_values.size() - 1, std::string(spelling)});
}

void Known::find(std::string_view text,
                 const std::function<void(const Value&, std::string_view)>& visit) const {
    if (empty()) {
        return;
    }
    // Even the shortest needle or piece covers one of these places with a whole gram.
    const std::size_t stride = std::min(m_shortestNeedle, shortestPiece) - gramSize + 1;
    const auto nextPlace = [&](std::size_t at) {
        return scan::withBestInstructions([&] { return sift(text, at, stride, m_sieve.data()); });
    };
    for (std::size_t at = 0; (at = nextPlace(at)) + gramSize <= text.size(); at += stride) {
        const std::uint32_t bytes = gramAt(text.data() + at);
        std::size_t next = at;
        for (const Gram& gram : std::ranges::equal_range(m_grams, bytes, {}, &Gram::bytes)) {
            const Needle& needle = m_needles[gram.needle];
            const std::string_view part = sharedPart(text, at, needle.text, gram.offset);
            if (givesAway(part, needle.text)) {
                visit(m_values[needle.value], part);
                next =
                    std::max(next, scan::offsetIn(text, part) + part.size() - std::min(stride, part.size()));
            }
        }
        at = next;
    }
}

} // namespace nodgate::inspect
