#pragma once

#include "core/scan/buffer.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace nodgate::scan {

/// A bit for each byte of a text. None is set beyond the text.
class ByteMarks {
public:
    ByteMarks(const std::uint64_t* words, std::size_t size)
        : m_bytes(reinterpret_cast<const unsigned char*>(words)), m_size(size) {}

    /// The bits of the 64 bytes from `at`, which may lie up to 64 beyond the text.
    std::uint64_t window(std::size_t at) const {
        return mostOfWindow(at) | std::uint64_t(m_bytes[at / 8 + 8]) << 1 << (63 - at % 8);
    }

    /// The first marked byte from `at`; else the text's size.
    std::size_t next(std::size_t at) const {
        for (; at < m_size; at += 56) {
            if (const std::uint64_t bits = mostOfWindow(at); bits != 0) {
                return at + std::countr_zero(bits);
            }
        }
        return m_size;
    }

    /// How far off the first marked byte from `at` is, if at most 112; else more. It takes no branch.
    std::size_t distance(std::size_t at) const {
        const std::size_t near = std::countr_zero(mostOfWindow(at));
        const std::size_t far = 56 + std::countr_zero(mostOfWindow(at + 56));
        return std::min(near | (near & 64) << 1, far);
    }

    std::size_t count(std::size_t at, std::size_t end) const {
        std::size_t marked = 0;
        for (; end - at >= 64; at += 64) {
            marked += std::popcount(window(at));
        }
        return marked + std::popcount(window(at) & ((std::uint64_t(1) << (end - at)) - 1));
    }

private:
    /// At least 57 bits, and all 64 where `at` is a multiple of 8.
    std::uint64_t mostOfWindow(std::size_t at) const {
        static_assert(std::endian::native == std::endian::little);
        std::uint64_t bits = 0;
        std::memcpy(&bits, m_bytes + at / 8, sizeof bits);
        return bits >> at % 8;
    }

    const unsigned char* m_bytes;
    std::size_t m_size;
};

/// A text with its bytes sorted into classes in one pass, so that each search of it reads bits, not bytes.
class ClassifiedText {
public:
    /// `text` must outlive the object.
    explicit ClassifiedText(std::string_view text);

    std::string_view text() const { return m_text; }

    // The classes are those of blocks.h.
    ByteMarks letters() const { return marks(0); }
    ByteMarks digits() const { return marks(1); }
    ByteMarks capitals() const { return marks(2); }
    ByteMarks unusual() const { return marks(3); }
    ByteMarks escapeStarts() const { return marks(4); }

private:
    static constexpr std::size_t classCount = 5;

    ByteMarks marks(std::size_t index) const { return {m_words.data() + index * m_stride, m_text.size()}; }

    std::string_view m_text;
    std::size_t m_stride; ///< Words for each class.
    Buffer<std::uint64_t, classCount * 32> m_words;
};

} // namespace nodgate::scan
