#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace nodgate::scan {

/// Deflate is read with or without its zlib wrapper.
enum class Codec { Gzip, Deflate, Brotli, Zstd };

std::string_view codecName(Codec codec);
/// The codecs of a Content-Encoding value in the order to undo them; nothing where one is unknown.
std::optional<std::vector<Codec>> parseContentEncoding(std::string_view value);
/// The codec whose magic number `bytes` begins with. Brotli has none.
std::optional<Codec> sniffCodec(std::string_view bytes);

/// Decompresses a stream that arrives in pieces, in bounded memory.
class Decompressor {
public:
    enum class Status {
        More,     ///< All is well, and the stream has not ended.
        Done,     ///< The stream has ended. Gzip and zstd may go on with another member.
        TooLarge, ///< It holds more than the limit. Final.
        Corrupt,  ///< Not this codec's data, or other bytes follow its end. Final.
    };
    using Sink = std::function<void(std::string_view)>;

    /// `limit` bounds the output of the whole stream.
    Decompressor(Codec codec, std::size_t limit);
    Decompressor(Decompressor&& other) noexcept;
    Decompressor& operator=(Decompressor&& other) noexcept;
    ~Decompressor();

    /// Hands `sink` all the output that `bytes` yields, in pieces of at most 64 KiB.
    Status feed(std::string_view bytes, const Sink& sink);
    /// How many bytes of input belonged to the stream so far.
    std::size_t consumed() const;

private:
    struct State;
    std::unique_ptr<State> m_state;
};

struct Decompressed {
    Decompressor::Status status; ///< More means that the input was cut short.
    std::string bytes;           ///< As much as could be read.
    std::size_t consumed;

    bool whole() const { return status == Decompressor::Status::Done; }
};

Decompressed decompress(Codec codec, std::string_view bytes, std::size_t limit);

/// What so many bytes may grow to before they count as a bomb: 200 times, from 4 MiB up to `most`.
std::size_t inflationLimit(std::size_t compressedSize, std::size_t most);

} // namespace nodgate::scan
