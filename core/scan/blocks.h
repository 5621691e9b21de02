#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

/// Tests of 16 bytes at a time, for the loops that see every byte of a large text. A test is a
/// generic function that works on one signed byte and on a block of them alike.
namespace nodgate::scan {

using Block [[gnu::vector_size(16)]] = signed char;

constexpr auto digitBytes = [](auto c) { return (c >= '0') & (c <= '9'); };
constexpr auto upperBytes = [](auto c) { return (c >= 'A') & (c <= 'Z'); };
constexpr auto letterBytes = [](auto c) { return ((c | 0x20) >= 'a') & ((c | 0x20) <= 'z'); };
constexpr auto alnumBytes = [](auto c) { return letterBytes(c) | digitBytes(c); };
/// Neither printable ASCII nor white space.
constexpr auto unusualBytes = [](auto c) {
    return ((c < ' ') & (c != '\n') & ((c | 4) != '\r')) | (c == 0x7F); // With that bit, a tab is a return.
};
constexpr auto escapeStartBytes = [](auto c) {
    return unusualBytes(c) | (c == '%') | (c == '&') | (c == '\\');
};

[[gnu::always_inline]] inline Block blockAt(const char* bytes) {
    Block block;
    std::memcpy(&block, bytes, sizeof block);
    return block;
}

/// A block of fewer than 16 bytes, filled up with zeros.
inline Block shortBlock(std::string_view bytes) {
    using Halves [[gnu::vector_size(16)]] = std::uint64_t;
    static_assert(std::endian::native == std::endian::little);
    // Made in registers: a load from bytes that were just stored one by one has to wait for them.
    std::uint64_t low = 0;
    std::uint64_t high = 0;
    if (bytes.size() >= sizeof low) {
        std::memcpy(&low, bytes.data(), sizeof low);
        std::memcpy(&high, bytes.data() + bytes.size() - sizeof high, sizeof high);
        high = high >> 8 >> 8 * (15 - bytes.size());
    } else {
        for (std::size_t at = bytes.size(); at-- > 0;) {
            low = low << 8 | static_cast<unsigned char>(bytes[at]);
        }
    }
    return reinterpret_cast<Block>(Halves{low, high});
}

/// A bit for each byte of a test's result.
[[gnu::always_inline]] inline std::uint64_t bitsOf(Block passed) {
#ifdef __SSE2__
    using Bytes [[gnu::vector_size(16)]] = char;
    return static_cast<unsigned>(__builtin_ia32_pmovmskb128(reinterpret_cast<Bytes>(passed)));
#else
    std::uint64_t bits = 0;
    for (unsigned at = 0; at < sizeof passed; ++at) {
        bits |= std::uint64_t(passed[at] & 1) << at;
    }
    return bits;
#endif
}

template <typename Test>
[[gnu::always_inline]] inline std::uint64_t testBlock(const char* bytes, Test test) {
    return bitsOf(test(blockAt(bytes)));
}

/// Another test in the form of tables, which is quicker where that one names many bytes.
class ByteSet {
public:
    template <typename Test>
    consteval explicit ByteSet(Test test) {
        for (int byte = 0; byte < 256; ++byte) {
            if (test(static_cast<signed char>(byte))) {
                m_rows[byte / 128 * 16 + byte % 16] |= 1 << byte / 16 % 8;
            }
        }
    }

    bool operator()(signed char c) const {
        return (m_rows[(c < 0 ? 16 : 0) + (c & 15)] >> (c >> 4 & 7) & 1) != 0;
    }

    [[gnu::always_inline]] Block operator()(Block block) const {
#ifdef __SSSE3__
        using Bytes [[gnu::vector_size(16)]] = char;
        using Halves [[gnu::vector_size(16)]] = std::uint64_t;
        const auto bytes = reinterpret_cast<Bytes>(block);
        Bytes rows[2];
        std::memcpy(rows, m_rows.data(), sizeof rows);
        const auto powers = reinterpret_cast<Bytes>(Halves{0x8040201008040201, 0x8040201008040201});
        const Bytes bit = __builtin_ia32_pshufb128(
            powers, reinterpret_cast<Bytes>(reinterpret_cast<Halves>(block) >> 4) & 15);
        // A shuffle gives 0 for a byte whose top bit is set.
        const Bytes row =
            __builtin_ia32_pshufb128(rows[0], bytes) | __builtin_ia32_pshufb128(rows[1], bytes ^ -128);
        return (row & bit) == bit;
#else
        for (unsigned at = 0; at < sizeof block; ++at) {
            block[at] = (*this)(block[at]) ? -1 : 0;
        }
        return block;
#endif
    }

private:
    /// For each top bit and low half of a byte, a bit for each value of its other three bits.
    std::array<unsigned char, 32> m_rows{};
};

/// A ByteSet as a test that has no state to pass around.
template <const auto& Test>
constexpr auto byTable = [](auto c) {
    static constexpr ByteSet set(Test);
    return set(c);
};

/// For each set of eight bytes, where its members are, one place a byte.
inline constexpr auto placesOfBits = [] {
    std::array<std::uint64_t, 256> places{};
    for (unsigned bits = 1; bits < places.size(); ++bits) {
        places[bits] = places[bits & (bits - 1)] << 8 | static_cast<unsigned>(std::countr_zero(bits));
    }
    return places;
}();

/// Copies those of a block's bytes whose bit is set, and returns their end. It may write a whole block.
[[gnu::always_inline]] inline char* copyChosen(Block block, std::uint64_t bits, char* out) {
#ifdef __SSSE3__
    using Bytes [[gnu::vector_size(16)]] = char;
    using Halves [[gnu::vector_size(16)]] = std::uint64_t;
    const Halves places =
        Halves{placesOfBits[bits & 0xFF], placesOfBits[bits >> 8 & 0xFF]} | Halves{0, 0x0808080808080808};
    const Bytes packed =
        __builtin_ia32_pshufb128(reinterpret_cast<Bytes>(block), reinterpret_cast<Bytes>(places));
    const std::uint64_t high = reinterpret_cast<Halves>(packed)[1];
    std::memcpy(out, &packed, sizeof packed);
    std::memcpy(out + std::popcount(bits & 0xFF), &high, sizeof high);
    return out + std::popcount(bits);
#else
    for (; bits != 0; bits &= bits - 1) {
        *out++ = static_cast<char>(block[std::countr_zero(bits)]);
    }
    return out;
#endif
}

template <typename Test>
[[gnu::always_inline]] inline std::uint64_t testFourBlocks(const char* bytes, Test test) {
    return testBlock(bytes, test) | testBlock(bytes + 16, test) << 16 | testBlock(bytes + 32, test) << 32 |
           testBlock(bytes + 48, test) << 48;
}

/// For fewer than 64 bytes. A request's head is mostly such ends, so they are tested in blocks too.
template <typename Test>
[[gnu::noinline]] std::uint64_t testEnd(std::string_view text, std::size_t at, Test test) {
    if (at >= text.size()) {
        return 0;
    }
    if (text.size() < sizeof(Block)) {
        return (bitsOf(test(shortBlock(text))) & ((1U << text.size()) - 1)) >> at;
    }
    // Blocks that would reach beyond the text overlap instead, which takes no branch.
    const std::size_t last = text.size() - sizeof(Block);
    const std::size_t first = std::min(at, last);
    std::uint64_t bits = 0;
#pragma GCC unroll 4
    for (std::size_t offset = 0; offset < 64; offset += sizeof(Block)) {
        const std::size_t start = std::min(first + offset, last);
        bits |= testBlock(text.data() + start, test) << (start - first);
    }
    return bits >> (at - first);
}

/// A bit for each of the 64 bytes from `at` that passes `test`. None is set beyond the text.
template <typename Test>
[[gnu::always_inline]] inline std::uint64_t testWindow(std::string_view text, std::size_t at, Test test) {
    if (at + 64 <= text.size()) [[likely]] {
        return testFourBlocks(text.data() + at, test);
    }
    return testEnd(text, at, test);
}

/// The first byte from `at` that passes `test`; else the text's size.
template <typename Test>
std::size_t findByte(std::string_view text, std::size_t at, Test test) {
    for (; at + sizeof(Block) <= text.size(); at += sizeof(Block)) {
        if (const std::uint64_t bits = testBlock(text.data() + at, test); bits != 0) {
            return at + std::countr_zero(bits);
        }
    }
    if (at < text.size() && text.size() >= sizeof(Block)) {
        const std::size_t last = text.size() - sizeof(Block);
        const std::uint64_t bits = testBlock(text.data() + last, test) >> (at - last);
        return bits != 0 ? at + std::countr_zero(bits) : text.size();
    }
    while (at < text.size() && !test(static_cast<signed char>(text[at]))) {
        ++at;
    }
    return at;
}

template <typename Test>
std::size_t countBytes(std::string_view text, Test test) {
    std::size_t count = 0;
    for (std::size_t at = 0; at < text.size(); at += 64) {
        count += std::popcount(testWindow(text, at, test));
    }
    return count;
}

/// Whether any byte of `text` passes `test`.
template <typename Test>
bool holdsByte(std::string_view text, Test test) {
    return findByte(text, 0, test) < text.size();
}

} // namespace nodgate::scan
