#pragma once

#include "core/base/fd.h"

#include <poll.h>

#include <optional>
#include <string>

namespace nodgate::wrap {

/// The client or the server: lines over a socket that never blocks.
class Peer {
public:
    struct Line {
        std::string text;
        bool tooLong = false; ///< Then `text` is empty, and the rest of the line is skipped.
    };

    explicit Peer(Fd socket);

    /// `reading` says whether there is room for more of its lines.
    pollfd watch(bool reading) const;
    void exchange(const pollfd& ready);
    std::optional<Line> nextLine();
    /// It will send no more, and every line has been taken.
    bool exhausted() const { return m_ended && m_input.empty(); }

    void send(std::string_view line);
    std::size_t backlog() const { return m_output.size() - m_written; }
    /// Tells it that no more will come, once the backlog is written.
    void finishWriting() const;

private:
    Fd m_socket;
    std::string m_input;
    std::size_t m_searched = 0;
    bool m_skipping = false;
    bool m_ended = false;
    std::string m_output;
    std::size_t m_written = 0;
};

} // namespace nodgate::wrap
