#pragma once

#include "core/base/error.h"

#include <chrono>
#include <cstdint>
#include <memory>

namespace nodgate::mirror {

constexpr std::uint64_t wireVersion = 1;

/// Begins a record. The near end sends a batch that ends in `End`, and only then does the far end answer
/// it, in order. So neither can block the other, however much is under way.
enum class Tag : std::uint8_t {
    End = 1,
    Open,   ///< A far path, its kind and mode, whether to make it, and what to leave out. Gets no answer.
    Select, ///< The number of the `Open` that later requests are about. Gets no answer.
    List,   ///< Sums of buckets. The answer has the buckets that differ, their entries, and `End`.
    Get, ///< A path, the digest that the asker has or none, and the size that other content must stay below.
    Put, ///< A path, a condition, an entry and its content.
    Remove,  ///< A path and a condition.
    Entry,   ///< In a listing, a path and an entry; for `Get`, an entry and its content.
    Done,    ///< With the entry as it now is.
    Skipped, ///< The condition did not hold, or there is no such content.
    Denied,  ///< The file cannot be read.
    Alive,
    Failed, ///< A cause. Nothing follows.
};

/// Numbers and strings over a pair of descriptors, as one zstd stream each way.
class Wire {
public:
    /// A wait longer than `silenceMs` throws; -1 waits for ever.
    Wire(int in, int out, int silenceMs);
    Wire(const Wire&) = delete;
    Wire& operator=(const Wire&) = delete;
    ~Wire();

    Wire& put(Tag tag) { return put(static_cast<std::uint64_t>(tag)); }
    Wire& put(std::uint64_t number);
    Wire& putText(std::string_view text);
    void flush();
    /// Between records: lets the other end know, now and then, that this one is at work.
    void keepAlive();

    /// Passes over `Alive`, and throws for `Failed`.
    Tag tag();
    std::uint64_t number(std::uint64_t most = UINT64_MAX);
    std::string text(std::size_t most);
    bool atEnd() { return m_read == m_filled && !fill(); }
    /// Discards all that still comes.
    void drain();

private:
    struct Codec;

    void compress(bool all);
    void write(std::string_view bytes);
    std::size_t read();
    void wait(int fd, short event) const;
    bool fill();
    void need();

    int m_in;
    int m_out;
    int m_silenceMs;
    std::unique_ptr<Codec> m_codec;
    std::string m_pending;
    std::string m_plain;
    std::size_t m_read = 0;
    std::size_t m_filled = 0;
    std::chrono::steady_clock::time_point m_flushed = std::chrono::steady_clock::now();
};

/// The other end sent `what`, which the protocol does not allow.
Error malformed(const std::string& what);

} // namespace nodgate::mirror
