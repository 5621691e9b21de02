#include "core/scan/classified.h"

#include "core/scan/blocks.h"
#include "core/scan/instructions.h"

#include <array>

namespace nodgate::scan {
namespace {

/// After the text's whole windows: its last bytes, and two of zeros for ByteMarks::window() to read.
constexpr std::size_t spareWords = 3;

/// Writes a word for each of so many windows of 64 bytes and each class; the classes lie `stride` apart.
void classifyInBlocks(const char* bytes, std::size_t windows, std::uint64_t* out, std::size_t stride) {
    for (; windows > 0; --windows, bytes += 64, ++out) {
        const std::array words{testFourBlocks(bytes, letterBytes), testFourBlocks(bytes, digitBytes),
                               testFourBlocks(bytes, upperBytes), testFourBlocks(bytes, unusualBytes),
                               testFourBlocks(bytes, escapeStartBytes)};
#pragma GCC unroll 8
        for (std::size_t index = 0; index < words.size(); ++index) {
            out[index * stride] = words[index];
        }
    }
}

#ifdef __x86_64__
using WideBlock [[gnu::vector_size(32)]] = char;

/// For each low half of a byte, a bit for each high half with which it makes ASCII that passes `test`.
template <typename Test>
consteval std::array<char, 32> asciiPassing(Test test, bool wanted = true) {
    std::array<char, 32> rows{};
    for (int byte = 0; byte < 128; ++byte) {
        if ((test(static_cast<signed char>(byte)) != 0) == wanted) {
            rows[byte % 16] = rows[16 + byte % 16] = static_cast<char>(rows[byte % 16] | 1 << byte / 16);
        }
    }
    return rows;
}

[[gnu::target("avx2")]] void classifyWithAvx2(const char* bytes, std::size_t windows, std::uint64_t* out,
                                              std::size_t stride) {
    // The last two classes hold every byte beyond ASCII, so their tables list what they leave out.
    static constexpr std::array tables{asciiPassing(letterBytes), asciiPassing(digitBytes),
                                       asciiPassing(upperBytes), asciiPassing(unusualBytes, false),
                                       asciiPassing(escapeStartBytes, false)};
    constexpr std::size_t firstInverted = 3;
    constexpr std::uint64_t powers = 0x8040201008040201;
    using Words [[gnu::vector_size(32)]] = std::uint64_t;
    const auto bitOfHalf = reinterpret_cast<WideBlock>(Words{powers, powers, powers, powers});
    for (std::size_t half = 0; half < 2 * windows; ++half) {
        __builtin_prefetch(bytes + std::min(half + 64, 2 * windows) * sizeof(WideBlock));
        WideBlock block;
        std::memcpy(&block, bytes + half * sizeof block, sizeof block);
        const WideBlock high = reinterpret_cast<WideBlock>(reinterpret_cast<Words>(block) >> 4) & 15;
        const WideBlock bit = __builtin_ia32_pshufb256(bitOfHalf, high);
#pragma GCC unroll 8
        for (std::size_t index = 0; index < tables.size(); ++index) {
            WideBlock rows;
            std::memcpy(&rows, tables[index].data(), sizeof rows);
            const WideBlock listed = __builtin_ia32_pshufb256(rows, block) & bit;
            const int bits = __builtin_ia32_pmovmskb256(
                reinterpret_cast<WideBlock>(listed == (index < firstInverted ? bit : WideBlock{})));
            std::memcpy(reinterpret_cast<char*>(out + index * stride) + half * sizeof bits, &bits,
                        sizeof bits);
        }
    }
}
#endif

} // namespace

ClassifiedText::ClassifiedText(std::string_view text)
    : m_text(text), m_stride(text.size() / 64 + spareWords), m_words(classCount * m_stride) {
#ifdef __x86_64__
    const auto classify = instructionsInUse() == Instructions::Avx2 ? classifyWithAvx2 : classifyInBlocks;
#else
    const auto classify = classifyInBlocks;
#endif
    const std::size_t windows = text.size() / 64;
    std::array<char, 64> last{};
    last.fill(' '); // It is in no class.
    text.substr(windows * 64).copy(last.data(), last.size());
    std::uint64_t* words = m_words.data();
    classify(text.data(), windows, words, m_stride);
    for (std::size_t end = m_stride; end <= classCount * m_stride; end += m_stride) {
        words[end - 2] = words[end - 1] = 0;
    }
    classify(last.data(), 1, words + windows, m_stride);
}

} // namespace nodgate::scan
