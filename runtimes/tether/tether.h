#pragma once

#include "core/base/fd.h"

#include <chrono>
#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>

/// A command's streams over one line of bytes, between `nodgate-provider` and `nodgate-porter`.
///
/// Daytona's only live stream is a terminal: it has no end of input, joins the two outputs, and drops bytes
/// where the reader is slow. Older E2B daemons cannot end input either, and neither service tells a command
/// that its client has gone. So frames carry all that, and a sender waits for credit.
namespace nodgate::tether {

/// What the porter writes first, once the line is raw. A shell's echo cannot hold it.
constexpr std::string_view greeting = "\x02nodgate-porter 1\x03";

enum class Kind : char {
    Input = '0', ///< These three carry a stream. An empty one ends it.
    Output = '1',
    Errors = '2',
    Credit = 'c', ///< A decimal amount. It is also the heartbeat.
    Size = 'w',   ///< "COLUMNS ROWS". Before Start, it asks for a terminal.
    Start = 's',  ///< The command's words, each ended by a zero byte.
    Status = 'x', ///< Decimal. It follows all output.
    Leave = 'q',  ///< The status has arrived, so the porter may exit.
};

struct Frame {
    Kind kind;
    std::string payload;

    bool operator==(const Frame&) const = default;
};

constexpr std::size_t largestPayload = 1 << 20;

/// Each frame ends with the count of the bytes before it, which shows a piece that was lost or repeated.
class Framer {
public:
    std::string encode(const Frame& frame);
    /// Takes a whole frame from the front of `bytes`. Throws where they are not the next frame.
    std::optional<Frame> decode(std::string_view& bytes);

private:
    std::uint32_t m_written = 0;
    std::uint32_t m_read = 0;
};

/// One end of the line.
class Tether {
public:
    enum class End { Home, Porter };

    /// The descriptors stay the caller's, and become non-blocking. Home sends nothing before the greeting.
    Tether(End end, int from, int to);

    void send(const Frame& frame);
    /// Sends what `fd` gives as the stream `kind`.
    void carry(Kind kind, Fd fd);
    /// Writes the stream `kind` to `fd`, and closes it at the stream's end.
    void deliver(Kind kind, Fd fd);

    /// Waits until something moves or `other` is readable, and gives the next frame that is the caller's to
    /// handle. Throws where the line has closed, is damaged, or has been silent for too long.
    std::optional<Frame> step(int other = -1);

    bool carrying() const { return !m_sources.empty(); }
    /// Whether a byte that has arrived still waits for its descriptor.
    bool delivering() const;
    /// Lets the porter go. Where the line fails now, the porter goes by itself after the silence.
    void leave();

private:
    using Clock = std::chrono::steady_clock;

    struct Sink {
        Fd fd;
        std::size_t largestWrite = 0;
        std::deque<std::string> pieces;
        std::size_t written = 0; ///< Of the first piece.
    };

    void hear();
    void accept(Frame frame);
    void speak();
    void draw(Kind kind);
    void pour(Sink& sink);

    int m_from;
    int m_to;
    bool m_greeted;
    std::int64_t m_credit;
    std::int64_t m_allowed;
    std::int64_t m_owed = 0;
    Framer m_framer;
    std::string m_incoming;
    std::string m_outgoing;
    std::deque<Frame> m_controls;
    std::map<Kind, Fd> m_sources;
    std::map<Kind, Sink> m_sinks;
    Clock::time_point m_heard = Clock::now();
    Clock::time_point m_spoke = Clock::now();
};

} // namespace nodgate::tether
