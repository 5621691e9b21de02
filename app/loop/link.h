#pragma once

#include "app/loop/loop.h"
#include "core/rpc/channel.h"

namespace nodgate::loop {

/// Messages to and from another process, never blocking. A handler may destroy the link.
class Link {
public:
    struct Handlers {
        /// One that throws closes the link.
        std::function<void(rpc::Message&)> message;
        Callback closed;
        /// Everything queued has been written.
        Callback drained;
    };

    Link(Fd socket, Handlers handlers);

    void setHandlers(Handlers handlers) {
        m_handlers = std::make_shared<const Handlers>(std::move(handlers));
    }
    /// What is sent in one turn of the loop leaves in one write.
    void send(const Json& head, std::string_view body = {});
    /// Sends a small message at once, with a copy of `attached`. False where it would have to wait.
    bool trySend(const Json& head, int attached);
    /// Writes what it can now, without waiting for the loop.
    void flush();
    std::size_t backlog() const { return m_output.size() - m_written; }

    void setReading(bool reading) { m_readable.setEnabled(reading && m_open); }
    /// Handles what has arrived, without waiting for the loop.
    void read();
    Fd takeAttached() { return m_channel.takeAttached(); }

private:
    rpc::Channel m_channel;
    std::shared_ptr<const Handlers> m_handlers;
    Watch m_readable;
    Watch m_writable;
    std::string m_output;
    std::size_t m_written = 0;
    bool m_open = true;
    Lifetime m_lifetime;
};

} // namespace nodgate::loop
