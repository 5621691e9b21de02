#pragma once

#include "core/base/fd.h"
#include "core/model/url.h"
#include "core/proxy/loop.h"
#include "core/tls/session.h"

namespace nodgate::proxy {

/// A buffered connection, plain or TLS, that ends when its owner lets go of it.
///
/// It reads for as long as its input has room, so a reader that stops consuming holds the peer back.
class Stream : public std::enable_shared_from_this<Stream> {
public:
    class Observer {
    public:
        virtual ~Observer() = default;
        /// Anything about the stream may have changed. Comes from the loop, never from a call to the stream.
        virtual void onStreamChange() = 0;
    };

    /// How the input ended.
    enum class End {
        NotYet,
        Clean,
        Abrupt, ///< TLS with no close_notify.
        Broken
    };

    enum class Closing {
        Orderly,
        Cut,  ///< With no close_notify.
        Reset ///< For a reply that only the end of the connection delimits.
    };

    static std::shared_ptr<Stream> adopt(Loop& loop, Fd socket);
    /// Throws where the attempt fails at once.
    static std::shared_ptr<Stream> connect(Loop& loop, const IpAddress& address, std::uint16_t port);
    Stream(Loop& loop, Fd socket);

    void watch(std::weak_ptr<Observer> observer) { m_observer = std::move(observer); }
    /// What is in the input counts as the start of the handshake.
    void startTls(std::unique_ptr<tls::Session> session);
    const tls::Session* session() const { return m_tls.get(); }
    /// Connected, with no handshake under way.
    bool established() const;

    std::string_view input() const { return std::string_view(m_input).substr(m_consumed); }
    void consume(std::size_t count);
    End end() const { return m_end; }
    /// Nothing more can be sent. What the peer sent before may still be read.
    bool lost() const { return m_end == End::Broken || m_writeError != 0; }
    std::string failure() const;
    /// After the input has ended, goes on watching for lost().
    void watchForLoss();

    void write(std::string_view bytes);
    /// Whether a writer should wait for the next change.
    bool congested() const;
    bool flushed() const { return m_output.empty(); }

    void markOutput() { m_sentSinceMark = 0; }
    /// Whether the peer is known to have closed before it got any byte written since the mark.
    bool peerMissedOutput();

    /// Does nothing where one is set already.
    void setDeadline(Clock::duration time);
    void clearDeadline();
    bool expired() const { return m_expired; }

    /// Sends what is left, then waits briefly for the peer, lest a reset overtake the last reply.
    void close(Closing how);
    bool closed() const { return m_closed; }

private:
    template <typename Step>
    auto then(Step step);
    void settle();
    void finishConnecting();
    void receive();
    void decrypt(std::string_view bytes);
    void flush();
    void breakWith(std::string failure);
    void advanceClosing();

    Descriptor m_socket;
    Timer m_timer;
    std::weak_ptr<Observer> m_observer;
    std::unique_ptr<tls::Session> m_tls;
    std::string m_input;
    std::string m_output;
    std::string m_failure;
    std::size_t m_consumed = 0;
    std::size_t m_written = 0;    ///< How much of the output has left.
    std::size_t m_replyBytes = 0; ///< What TLS itself has added to the output since that was empty.
    std::size_t m_sentSinceMark = 0;
    int m_writeError = 0;
    End m_end = End::NotYet;
    std::optional<Closing> m_closing;
    bool m_connecting = false;
    bool m_awaitingInput = false;
    bool m_awaitingRoom = false;
    bool m_hasDeadline = false;
    bool m_expired = false;
    bool m_shutDown = false;
    bool m_closed = false;
};

} // namespace nodgate::proxy
