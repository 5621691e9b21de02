#pragma once

#include "core/base/fd.h"
#include "core/tunnel/wire.h"

#include <functional>

namespace nodgate::tunnel {

/// How much of a stream may be on its way. A reader that stalls holds up its own stream and no other.
constexpr std::size_t window = std::size_t{512} << 10;

/// One side's end of a stream: a socket or a terminal. Empty `descriptor` refuses the stream.
struct End {
    Fd descriptor;
    /// Changes what arrives before it is written.
    std::function<std::string(std::string_view)> filter;
    /// Called once, when nothing more will arrive and all that did is written.
    std::function<void()> delivered;
};

/// Joins a descriptor to one stream of a wire. An orderly end leaves the other direction open; a reset
/// is passed on as one, after the bytes before it.
class Stream {
public:
    Stream(Wire& wire, std::uint32_t id, End end);

    int fd() const { return m_end.descriptor.get(); }
    bool wantsToRead() const { return !m_sentEnd && !m_reset && m_credit > 0; }
    bool wantsToWrite() const { return !m_pending.empty(); }
    bool finished() const { return m_delivered && (m_sentEnd || m_reset); }

    void read();
    /// `hungUp` is poll()'s word, since a terminal that nobody reads may never report an error.
    void write(bool hungUp = false);
    /// Throws where the peer breaks the protocol.
    void take(const Frame& frame);

private:
    void reset();

    Wire& m_wire;
    std::uint32_t m_id;
    End m_end;
    std::string m_pending;
    std::uint64_t m_credit = window;
    std::size_t m_owed = 0; ///< Has arrived, and is not yet credited back.
    bool m_sentEnd = false;
    bool m_gotEnd = false;
    bool m_unwritable = false;
    bool m_reset = false;
    bool m_delivered = false;
};

} // namespace nodgate::tunnel
