#include "core/scan/compression.h"

#include "core/base/text.h"

#define ZLIB_CONST
#include <brotli/decode.h>
#include <zlib.h>
#include <zstd.h>

#include <algorithm>
#include <new>
#include <span>

namespace nodgate::scan {

/// One library's decoder.
class Inflater {
public:
    struct Step {
        std::size_t read = 0;
        std::size_t written = 0;
        bool ended = false;
        bool failed = false;
    };

    Inflater() = default;
    Inflater(const Inflater&) = delete;
    virtual ~Inflater() = default;
    virtual Step step(std::string_view in, std::span<char> out) = 0;
};

namespace {

constexpr std::size_t outputPiece = 64 << 10;
constexpr std::size_t mostCodecs = 4;
/// A frame names its own window, so without a bound a few bytes could claim gigabytes.
constexpr int largestZstdWindowLog = 25;

bool hasZlibHeader(std::string_view bytes) {
    const auto byte = [&](std::size_t at) { return static_cast<unsigned char>(bytes[at]); };
    return bytes.size() >= 2 && (byte(0) & 0x8F) == 8 && (byte(0) << 8 | byte(1)) % 31 == 0;
}

class ZlibInflater final : public Inflater {
public:
    explicit ZlibInflater(int windowBits) {
        if (inflateInit2(&m_stream, windowBits) != Z_OK) {
            throw std::bad_alloc();
        }
    }
    ~ZlibInflater() override { inflateEnd(&m_stream); }

    Step step(std::string_view in, std::span<char> out) override {
        in = in.substr(0, 1 << 30);
        m_stream.next_in = reinterpret_cast<const Bytef*>(in.data());
        m_stream.avail_in = static_cast<uInt>(in.size());
        m_stream.next_out = reinterpret_cast<Bytef*>(out.data());
        m_stream.avail_out = static_cast<uInt>(out.size());
        const int result = inflate(&m_stream, Z_NO_FLUSH);
        return {in.size() - m_stream.avail_in, out.size() - m_stream.avail_out, result == Z_STREAM_END,
                result != Z_OK && result != Z_STREAM_END && result != Z_BUF_ERROR};
    }

private:
    z_stream m_stream{};
};

class BrotliInflater final : public Inflater {
public:
    BrotliInflater() : m_state(BrotliDecoderCreateInstance(nullptr, nullptr, nullptr)) {
        if (!m_state) {
            throw std::bad_alloc();
        }
    }
    ~BrotliInflater() override { BrotliDecoderDestroyInstance(m_state); }

    Step step(std::string_view in, std::span<char> out) override {
        std::size_t unread = in.size();
        std::size_t room = out.size();
        const auto* from = reinterpret_cast<const std::uint8_t*>(in.data());
        auto* to = reinterpret_cast<std::uint8_t*>(out.data());
        const auto result = BrotliDecoderDecompressStream(m_state, &unread, &from, &room, &to, nullptr);
        return {in.size() - unread, out.size() - room, result == BROTLI_DECODER_RESULT_SUCCESS,
                result == BROTLI_DECODER_RESULT_ERROR};
    }

private:
    BrotliDecoderState* m_state;
};

class ZstdInflater final : public Inflater {
public:
    ZstdInflater() : m_context(ZSTD_createDCtx()) {
        if (!m_context) {
            throw std::bad_alloc();
        }
        ZSTD_DCtx_setParameter(m_context, ZSTD_d_windowLogMax, largestZstdWindowLog);
    }
    ~ZstdInflater() override { ZSTD_freeDCtx(m_context); }

    Step step(std::string_view in, std::span<char> out) override {
        ZSTD_inBuffer from{in.data(), in.size(), 0};
        ZSTD_outBuffer to{out.data(), out.size(), 0};
        const std::size_t result = ZSTD_decompressStream(m_context, &to, &from);
        return {from.pos, to.pos, result == 0, ZSTD_isError(result) != 0};
    }

private:
    ZSTD_DCtx* m_context;
};

std::unique_ptr<Inflater> makeInflater(Codec codec, std::string_view start) {
    switch (codec) {
    case Codec::Gzip:
        return std::make_unique<ZlibInflater>(MAX_WBITS + 16);
    case Codec::Deflate:
        return std::make_unique<ZlibInflater>(hasZlibHeader(start) ? MAX_WBITS : -MAX_WBITS);
    case Codec::Brotli:
        return std::make_unique<BrotliInflater>();
    case Codec::Zstd:
        break;
    }
    return std::make_unique<ZstdInflater>();
}

} // namespace

std::string_view codecName(Codec codec) {
    constexpr std::string_view names[] = {"gzip", "deflate", "br", "zstd"};
    return names[static_cast<int>(codec)];
}

std::optional<std::vector<Codec>> parseContentEncoding(std::string_view value) {
    std::vector<Codec> codecs;
    for (const std::string& item : split(toLower(value), ',')) {
        const std::string_view name = trimmed(item) == "x-gzip" ? "gzip" : trimmed(item);
        if (name.empty() || name == "identity") {
            continue;
        }
        constexpr Codec all[] = {Codec::Gzip, Codec::Deflate, Codec::Brotli, Codec::Zstd};
        const Codec* codec = std::ranges::find(all, name, codecName);
        if (codec == std::end(all) || codecs.size() == mostCodecs) {
            return std::nullopt;
        }
        codecs.insert(codecs.begin(), *codec);
    }
    return codecs;
}

std::optional<Codec> sniffCodec(std::string_view bytes) {
    if (bytes.starts_with("\x1F\x8B\x08")) {
        return Codec::Gzip;
    }
    if (bytes.starts_with("\x28\xB5\x2F\xFD")) {
        return Codec::Zstd;
    }
    // Other window sizes are legal, but their first bytes are common in text.
    if (bytes.starts_with('x') && hasZlibHeader(bytes) && (bytes[1] & 0x20) == 0) {
        return Codec::Deflate;
    }
    return std::nullopt;
}

struct Decompressor::State {
    Codec codec;
    std::size_t room;
    Status status = Status::More;
    std::size_t consumed = 0;
    std::string held; ///< A lone first byte: it takes two to tell zlib from bare deflate.
    std::unique_ptr<Inflater> inflater;
    std::unique_ptr<char[]> buffer = std::make_unique_for_overwrite<char[]>(outputPiece);

    /// Returns whether output may be waiting.
    bool step(std::string_view& bytes, const Sink& sink) {
        if (!inflater) {
            inflater = makeInflater(codec, bytes);
        }
        const Inflater::Step done = inflater->step(bytes, {buffer.get(), outputPiece});
        bytes.remove_prefix(done.read);
        consumed += done.read;
        if (const std::size_t size = std::min(done.written, room); size > 0) {
            sink({buffer.get(), size});
        }
        if (done.written > room) {
            status = Status::TooLarge;
            return false;
        }
        room -= done.written;
        status = done.failed ? Status::Corrupt : done.ended ? Status::Done : Status::More;
        return status == Status::More && done.written == outputPiece;
    }

    /// Bytes after the end are read as another member, or refused: they must not pass unseen.
    void beginMember(char first) {
        const bool member = (codec == Codec::Gzip && first == '\x1F') ||
                            (codec == Codec::Zstd && (first == '\x28' || (first & 0xF0) == 0x50));
        status = member ? Status::More : Status::Corrupt;
        if (codec == Codec::Gzip) {
            inflater.reset();
        }
    }
};

Decompressor::Decompressor(Codec codec, std::size_t limit) : m_state(new State{codec, limit}) {}
Decompressor::Decompressor(Decompressor&&) noexcept = default;
Decompressor& Decompressor::operator=(Decompressor&&) noexcept = default;
Decompressor::~Decompressor() = default;

Decompressor::Status Decompressor::feed(std::string_view bytes, const Sink& sink) {
    State& state = *m_state;
    if (state.codec == Codec::Deflate && !state.inflater && (bytes.size() < 2 || !state.held.empty())) {
        bytes = state.held.append(bytes);
        if (bytes.size() < 2) {
            return state.status;
        }
    }
    for (bool waiting = false; waiting || !bytes.empty();) {
        if (state.status == Status::Done) {
            state.beginMember(bytes[0]);
        }
        if (state.status != Status::More) {
            break;
        }
        waiting = state.step(bytes, sink);
    }
    return state.status;
}

std::size_t Decompressor::consumed() const {
    return m_state->consumed;
}

Decompressed decompress(Codec codec, std::string_view bytes, std::size_t limit) {
    Decompressor decompressor(codec, limit);
    std::string out;
    const auto status = decompressor.feed(bytes, [&](std::string_view piece) { out += piece; });
    return {status, std::move(out), decompressor.consumed()};
}

std::size_t inflationLimit(std::size_t compressedSize, std::size_t most) {
    return std::min(most, std::max<std::size_t>(4 << 20, compressedSize * 200));
}

} // namespace nodgate::scan
