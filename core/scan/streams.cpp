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

/// The first two bytes of each stream and archive; those with an x are zlib's.
constexpr std::string_view magicPairs[] = {"\x1F\x8B", "\x28\xB5", "PK",    "BZ", "\xFD\x37", "7z",
                                           "Ra",       "\x04\x22", "x\x01", "x^", "x\x9C",    "x\xDA"};

template <std::size_t Place>
constexpr auto inPairAt = [](char c) {
    return std::ranges::any_of(magicPairs, [c](std::string_view pair) { return pair[Place] == c; });
};

/// Where one of those pairs begins, from `at` and before `end`; else `end`.
std::size_t findMagic(std::string_view bytes, std::size_t at, std::size_t end) {
    for (; at < end; at += 63) {
        for (std::uint64_t places = testWindow(bytes, at, byTable<inPairAt<0>>) &
                                    testWindow(bytes, at, byTable<inPairAt<1>>) >> 1;
             places != 0; places &= places - 1) {
            const std::size_t place = at + std::countr_zero(places);
            if (std::ranges::find(magicPairs, bytes.substr(place, 2)) != std::end(magicPairs)) {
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

/// Setting a decoder up is much of the cost of searching a request's head, so the header of the
/// first block (RFC 1951, 3.2.3) is looked at first.
bool mayBeginDeflate(std::string_view bytes) {
    if (bytes.size() < 5 || (bytes[0] & 0x8F) == 8) { // The latter may be zlib's wrapper.
        return true;
    }
    const int type = bytes[0] >> 1 & 3;
    return type == 0 ? (littleEndian16(bytes, 1) ^ littleEndian16(bytes, 3)) == 0xFFFF : type != 3;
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
    // Most tokens decode to noise, which is unusual all over and has no magic number.
    if (findMagic(bytes, 0, bytes.size()) < bytes.size()) {
        findNear(
            bytes, [&](std::size_t at) { return findByte(bytes, at, unusualBytes); }, visit);
    }
}

void StreamFinder::find(const ClassifiedText& classified, const Visitor& visit) {
    findNear(
        classified.text(), [marks = classified.unusual()](std::size_t at) { return marks.next(at); }, visit);
}

template <typename Next>
void StreamFinder::findNear(std::string_view bytes, Next nextUnusual, const Visitor& visit) {
    // No stream looks like text for longer than this, so text is passed over quickly.
    constexpr std::size_t lead = 32;
    for (std::size_t at = 0, odd = 0; (odd = nextUnusual(at)) < bytes.size();) {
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
        if (codec == Codec::Deflate && !mayBeginDeflate(bytes)) {
            continue;
        }
        const Decompressed result = decompress(codec, bytes, std::min(m_room, largestGuess));
        if (result.whole() && !result.bytes.empty()) {
            m_room -= result.bytes.size();
            visit(result.bytes, bytes);
        }
    }
}

} // namespace nodgate::scan
