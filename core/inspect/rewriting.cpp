#include "core/inspect/rewriting.h"

#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"

#include <algorithm>

namespace nodgate::inspect {
namespace {

constexpr std::size_t markedBlock = 256;

using Mapping = scan::ByteTable<char>;

constexpr Mapping keepingAlnumAnd(std::string_view others) {
    return Mapping([others](char c) {
        return scan::isAlnum(c) || c == barrier || others.find(c) != std::string_view::npos ? c : 0;
    });
}

/// For each Rewrite, what each byte becomes; 0 drops it.
constexpr Mapping mappings[] = {
    Mapping([](char c) { return c == joint ? 0 : c; }),
    Mapping([](char c) { return static_cast<unsigned char>(c) <= ' ' ? 0 : c; }),
    keepingAlnumAnd("_-"),
    keepingAlnumAnd("_"),
    keepingAlnumAnd(""),
    Mapping([](char c) { return scan::isLower(c) ? c - 0x20 : c; }),
    Mapping([](char c) { return !scan::isLetter(c) ? c
                                : (c | 0x20) < 'n' ? c + 13
                                                   : c - 13; }),
};

constexpr auto keptWithoutPunctuation = [](auto c) {
    return scan::alnumBytes(c) | (c == '_') | (c == '-') | (c == static_cast<signed char>(barrier));
};

} // namespace

Rewriting::Rewriting(std::string_view source, Rewrite rewrite) : m_source(source), m_rewrite(rewrite) {
    if (rewrite == Rewrite::Reversed) {
        m_text.assign(source.rbegin(), source.rend());
        return;
    }
    const Mapping& mapping = mappings[static_cast<int>(rewrite)];
    m_text.resize(source.size());
    m_marks.reserve(source.size() / markedBlock + 1);
    char* next = m_text.data();
    for (std::size_t at = 0; at < source.size(); at += markedBlock) {
        m_marks.push_back(next - m_text.data());
        std::string_view rest = source.substr(at, markedBlock);
        // The one rewriting that a large part of a long text gets.
        for (; rewrite == Rewrite::NoPunctuation && rest.size() >= sizeof(scan::Block);
             rest.remove_prefix(sizeof(scan::Block))) {
            next = scan::copyPassing(rest.data(), keptWithoutPunctuation, next);
        }
#pragma GCC unroll 8
        for (const char c : rest) {
            const char mapped = mapping(c);
            *next = mapped;
            next += mapped != 0 ? 1 : 0;
        }
    }
    m_text.resize(next - m_text.data());
}

std::size_t Rewriting::sourceOffset(std::size_t offset) const {
    const Mapping& mapping = mappings[static_cast<int>(m_rewrite)];
    const auto mark = std::prev(std::ranges::upper_bound(m_marks, offset));
    std::size_t at = (mark - m_marks.begin()) * markedBlock;
    for (std::size_t reached = *mark; (reached += mapping(m_source[at]) != 0 ? 1 : 0) <= offset;) {
        ++at;
    }
    return at;
}

std::string_view Rewriting::origin(std::string_view part) const {
    const std::size_t offset = scan::offsetIn(m_text, part);
    if (m_rewrite == Rewrite::Reversed || part.empty()) {
        return m_source.substr(m_source.size() - offset - part.size(), part.size());
    }
    const std::size_t start = sourceOffset(offset);
    return m_source.substr(start, sourceOffset(offset + part.size() - 1) + 1 - start);
}

} // namespace nodgate::inspect
