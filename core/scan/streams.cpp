#include "core/scan/streams.h"

#include "core/scan/alphabet.h"
#include "core/scan/blocks.h"

namespace nodgate::scan {
namespace {

using namespace std::string_view_literals;

/// Random bytes hold one in 16 KiB. Each costs a decoder's set-up, so a flood of them is refused.
constexpr std::size_t mostFalseStarts = 50'000;
constexpr std::size_t largestGuess = 256 << 10;
constexpr std::string_view zipEntryMagic = "PK\x03\x04";

constexpr std::pair<std::string_view, std::string_view> closedFormats[] = {
    {"\xFD\x37zXZ\0"sv, "xz"},
    {"7z\xBC\xAF\x27\x1C", "7z"},
    {"Rar!\x1A\x07", "rar"},
    {"\x04\x22\x4D\x18", "lz4"},
};

/// Where the first two bytes of a stream or an archive may stand, from `at` and before `end`; else `end`.
std::size_t findMagic(std::string_view bytes, std::size_t at, std::size_t end) {
    constexpr auto beginsMagic = [](auto c) {
        return (c == 0x1F) | (c == 0x28) | (c == 'x') | (c == 'P') | (c == 'B') | (c == -3) | (c == '7') |
               (c == 'R') | (c == 4);
    };
    static constexpr ByteTable<char> secondByte([](char first) {
        const std::size_t index = "\x1F\x28PB\xFD\x37R\x04"sv.find(first);
        return index == std::string_view::npos ? '\0' : "\x8B\xB5KZ\x37za\x22"[index];
    });
    for (; at < end; at += 64) {
        for (std::uint64_t places = testWindow(bytes, at, beginsMagic); places != 0; places &= places - 1) {
            const std::size_t place = at + std::countr_zero(places);
            if (bytes[place] == 'x' ||
                (place + 1 < bytes.size() && bytes[place + 1] == secondByte(bytes[place]))) {
                return std::min(place, end);
            }
        }
    }
    return end;
}

std::string_view closedFormatOf(std::string_view bytes, bool atStart) {
    // Source code quotes these magic numbers, but no binary data follows them there.
    if (std::popcount(testWindow(bytes, 0, unusualBytes)) < 20) {
        return {};
    }
    if (bytes.starts_with("BZh") && bytes.size() > 10 && bytes.substr(4, 6) == "1AY&SY") {
        return "bzip2";
    }
    for (const auto& [magic, name] : closedFormats) {
        // A short magic number turns up by chance in a large file.
        if (bytes.starts_with(magic) && (atStart || magic.size() >= 6)) {
            return name;
        }
    }
    return {};
}

std::size_t littleEndian16(std::string_view bytes, std::size_t at) {
    return static_cast<unsigned char>(bytes[at]) | static_cast<unsigned char>(bytes[at + 1]) << 8;
}

} // namespace

std::size_t StreamFinder::open(Codec codec, std::string_view bytes, const Visitor& visit) {
    const Decompressed result = decompress(codec, bytes, m_room);
    m_room -= result.bytes.size();
    if (result.status == Decompressor::Status::TooLarge) {
        m_problem = "it decompresses to more than the limit";
    } else if (result.bytes.size() < result.consumed / 2 || result.bytes.empty()) {
        m_falseStarts += 1 + result.consumed / 256;
        if (m_falseStarts > mostFalseStarts) {
            m_problem = "it holds too many broken compressed streams";
        }
    }
    if (!result.bytes.empty()) {
        visit(result.bytes, bytes.substr(0, result.consumed));
    }
    // A false start may have read into a true stream, so only a sound one is skipped.
    return result.whole() || result.bytes.size() > result.consumed ? result.consumed : 0;
}

std::size_t StreamFinder::openZipEntry(std::string_view bytes, const Visitor& visit) {
    constexpr std::size_t headerSize = 30;
    constexpr std::size_t newestVersion = 63;
    if (bytes.size() < headerSize || littleEndian16(bytes, 4) > newestVersion) {
        return 0;
    }
    const std::size_t method = littleEndian16(bytes, 8);
    const std::size_t start = headerSize + littleEndian16(bytes, 26) + littleEndian16(bytes, 28);
    if (start >= bytes.size() || method > 99) {
        return 0;
    }
    if ((bytes[6] & 1) != 0 || (method != 0 && method != 8)) {
        m_problem = "it holds a zip entry that is encrypted or compressed in a rare way";
        return 0;
    }
    const std::size_t read = method == 8 ? open(Codec::Deflate, bytes.substr(start), visit) : 0;
    return read == 0 ? 0 : start + read;
}

std::size_t StreamFinder::openAt(std::string_view bytes, std::size_t at, const Visitor& visit) {
    const std::string_view rest = bytes.substr(at);
    if (const auto codec = sniffCodec(rest)) {
        // Pixels are no text, and a plain picture has the ratio of a bomb.
        return bytes.substr(0, at).ends_with("IDAT") ? 0 : open(*codec, rest, visit);
    }
    if (rest.starts_with(zipEntryMagic)) {
        return openZipEntry(rest, visit);
    }
    if (const std::string_view format = closedFormatOf(rest, at == 0); !format.empty()) {
        m_problem = "it holds " + std::string(format) + " data, which is not opened";
    }
    return 0;
}

void StreamFinder::find(std::string_view bytes, const Visitor& visit) {
    // No stream looks like text for longer than this, so text is passed over quickly.
    constexpr std::size_t lead = 32;
    for (std::size_t at = 0, odd = 0; (odd = findRareByte(bytes, at, unusualBytes)) < bytes.size();) {
        const std::size_t end = std::min(bytes.size(), odd + lead);
        for (at = std::max(at, odd - std::min(odd, lead)); at < end;) {
            if (!m_problem.empty()) {
                return;
            }
            if (at = findMagic(bytes, at, end); at < end) {
                at += std::max<std::size_t>(openAt(bytes, at, visit), 1);
            }
        }
    }
}

void StreamFinder::guess(std::string_view bytes, const Visitor& visit) {
    for (const Codec codec : {Codec::Deflate, Codec::Brotli}) {
        const Decompressed result = decompress(codec, bytes, std::min(m_room, largestGuess));
        if (result.whole() && !result.bytes.empty()) {
            m_room -= result.bytes.size();
            visit(result.bytes, bytes);
        }
    }
}

} // namespace nodgate::scan
