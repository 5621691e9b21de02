#include "core/inspect/rewriting.h"

#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"
#include "core/scan/instructions.h"

#include <algorithm>

namespace nodgate::inspect {
namespace {

constexpr std::size_t markedBlock = 256;

template <char... Others>
constexpr auto alnumOr = [](char c) { return scan::isAlnum(c) || c == barrier || ((c == Others) || ...); };
constexpr auto allButNul = [](auto c) { return c != 0; };
constexpr auto unchanged = [](scan::Block block) { return block; };
constexpr auto inUpperCase = [](scan::Block block) {
    return block - ((block >= 'a') & (block <= 'z') & 0x20);
};
constexpr auto inRot13 = [](scan::Block block) {
    return block + (scan::letterBytes(block) & ((((block | 0x20) < 'n') & 26) - 13));
};

/// Calls `use` with the test for the bytes that a rewriting keeps, and with what it makes of them.
/// None keeps NUL. A reversal has no such rule.
template <typename Use>
std::size_t withRule(Rewrite rewrite, const Use& use) {
    switch (rewrite) {
    case Rewrite::NoJoints:
        return use([](auto c) { return (c != 0) & (c != joint); }, unchanged);
    case Rewrite::NoSpaces:
        return use([](auto c) { return (c < 0) | (c > ' '); }, unchanged);
    case Rewrite::NoPunctuation:
        return use(scan::byTable<alnumOr<'_', '-'>>, unchanged);
    case Rewrite::NoDashes:
        return use(scan::byTable<alnumOr<'_'>>, unchanged);
    case Rewrite::OnlyAlnum:
        return use(scan::byTable<alnumOr<>>, unchanged);
    case Rewrite::UpperCase:
        return use(allButNul, inUpperCase);
    default:
        return use(allButNul, inRot13);
    }
}

void reverseInto(std::string_view source, char* out) {
    for (std::uint64_t bytes = 0; source.size() >= sizeof bytes; out += sizeof bytes) {
        std::memcpy(&bytes, source.data() + source.size() - sizeof bytes, sizeof bytes);
        bytes = __builtin_bswap64(bytes);
        std::memcpy(out, &bytes, sizeof bytes);
        source.remove_suffix(sizeof bytes);
    }
    std::ranges::reverse_copy(source, out);
}

/// Returns the size of the result. `out` has room for a block more than the source.
template <typename Keeps, typename Change>
std::size_t rewriteBlocks(std::string_view source, Keeps keeps, Change change, char* out) {
    constexpr std::size_t blockSize = sizeof(scan::Block);
    char* next = out;
    const auto put = [&](scan::Block block, std::uint64_t wanted) {
        next = scan::copyChosen(change(block), scan::bitsOf(keeps(block)) & wanted, next);
    };
    std::size_t at = 0;
    for (; at + blockSize <= source.size(); at += blockSize) {
        put(scan::blockAt(source.data() + at), 0xFFFF);
    }
    if (at == 0) {
        put(scan::shortBlock(source), 0xFFFF);
    } else {
        put(scan::blockAt(source.data() + source.size() - blockSize), 0xFFFF0000 >> (source.size() - at));
    }
    return next - out;
}

} // namespace

Rewriting::Rewriting(std::string_view source, Rewrite rewrite)
    : m_source(source), m_rewrite(rewrite), m_bytes(source.size() + sizeof(scan::Block)) {
    if (rewrite == Rewrite::Reversed) {
        m_size = source.size();
        reverseInto(source, m_bytes.data());
        return;
    }
    m_size = withRule(rewrite, [&](auto keeps, auto change) {
        return scan::withBestInstructions(
            [&] { return rewriteBlocks(source, keeps, change, m_bytes.data()); });
    });
}

std::size_t Rewriting::sourceOffset(std::size_t offset) const {
    return withRule(m_rewrite, [&](auto keeps, auto) {
        if (m_marks.empty()) {
            for (std::size_t at = 0, kept = 0; at < m_source.size(); at += markedBlock) {
                m_marks.push_back(kept);
                kept += scan::countBytes(m_source.substr(at, markedBlock), keeps);
            }
        }
        const auto mark = std::prev(std::ranges::upper_bound(m_marks, offset));
        std::size_t at = (mark - m_marks.begin()) * markedBlock;
        for (std::size_t reached = *mark;
             (reached += keeps(static_cast<signed char>(m_source[at]))) <= offset;) {
            ++at;
        }
        return at;
    });
}

std::string_view Rewriting::origin(std::string_view part) const {
    const std::size_t offset = scan::offsetIn(text(), part);
    if (m_rewrite == Rewrite::Reversed || part.empty()) {
        return m_source.substr(m_source.size() - offset - part.size(), part.size());
    }
    const std::size_t start = sourceOffset(offset);
    return m_source.substr(start, sourceOffset(offset + part.size() - 1) + 1 - start);
}

} // namespace nodgate::inspect
