#pragma once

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

template <typename Test>
[[gnu::always_inline]] inline std::uint64_t testBlock(const char* bytes, Test test) {
    Block block;
    std::memcpy(&block, bytes, sizeof block);
    const Block passed = test(block);
#ifdef __SSE2__
    using Bytes [[gnu::vector_size(16)]] = char;
    return static_cast<unsigned>(__builtin_ia32_pmovmskb128(reinterpret_cast<Bytes>(passed)));
#else
    std::uint64_t bits = 0;
    for (unsigned at = 0; at < sizeof block; ++at) {
        bits |= std::uint64_t(passed[at] & 1) << at;
    }
    return bits;
#endif
}

/// For each set of eight bytes, where its members are, one place a byte.
inline constexpr auto placesOfBits = [] {
    std::array<std::uint64_t, 256> places{};
    for (unsigned bits = 1; bits < places.size(); ++bits) {
        places[bits] = places[bits & (bits - 1)] << 8 | static_cast<unsigned>(std::countr_zero(bits));
    }
    return places;
}();

/// Copies those of a block's bytes that pass `test`, and returns their end. It may write a whole block.
template <typename Test>
[[gnu::always_inline]] inline char* copyPassing(const char* bytes, Test test, char* out) {
    std::uint64_t bits = testBlock(bytes, test);
#ifdef __SSSE3__
    using Bytes [[gnu::vector_size(16)]] = char;
    using Halves [[gnu::vector_size(16)]] = std::uint64_t;
    Bytes block;
    std::memcpy(&block, bytes, sizeof block);
    const Halves places{placesOfBits[bits & 0xFF], placesOfBits[bits >> 8] | 0x0808080808080808};
    const auto packed =
        reinterpret_cast<Halves>(__builtin_ia32_pshufb128(block, reinterpret_cast<Bytes>(places)));
    const std::uint64_t low = packed[0];
    const std::uint64_t high = packed[1];
    std::memcpy(out, &low, sizeof low);
    std::memcpy(out + std::popcount(bits & 0xFF), &high, sizeof high);
    return out + std::popcount(bits);
#else
    for (; bits != 0; bits &= bits - 1) {
        *out++ = bytes[std::countr_zero(bits)];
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
    const std::size_t missing = at + 64 - text.size();
    if (text.size() >= 64) {
        return testFourBlocks(text.data() + text.size() - 64, test) >> missing;
    }
    std::array<char, 64> padded{};
    std::memcpy(padded.data(), text.data() + at, text.size() - at);
    return testFourBlocks(padded.data(), test) & ~std::uint64_t(0) >> missing;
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

/// As findByte(), and quicker where the byte is far off.
template <typename Test>
std::size_t findRareByte(std::string_view text, std::size_t at, Test test) {
    for (; at < text.size(); at += 64) {
        if (const std::uint64_t bits = testWindow(text, at, test); bits != 0) {
            return at + std::countr_zero(bits);
        }
    }
    return text.size();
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
