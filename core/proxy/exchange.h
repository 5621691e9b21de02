#pragma once

#include "core/http/parser.h"
#include "core/proxy/dialer.h"
#include "core/proxy/rewrite.h"

namespace nodgate::proxy {

/// A request that waits for its verdict, or has been allowed.
struct Job {
    std::int64_t id = 0;
    Destination destination;
    Outgoing request;
    Manner manner;
};

/// Sends one allowed request upstream, streams its reply back and reports the result.
class Exchange : public Stream::Observer, public std::enable_shared_from_this<Exchange> {
public:
    class Client {
    public:
        virtual ~Client() = default;
        virtual bool congested() const = 0;
        virtual void sendReply(std::string_view bytes) = 0;
        /// The exchange is over. With no `closing`, the connection goes on.
        virtual void endReply(std::optional<Stream::Closing> closing) = 0;
    };

    /// The client owns the exchange, and drops it in endReply() or after abandon().
    Exchange(Services& services, Client& client, Job job);

    void start();
    /// Goes on with whatever can be done; for when the client has room again.
    void onStreamChange() override;
    /// The client has gone.
    void abandon();

private:
    void dial();
    void send(Upstream upstream);
    void sendBody();
    void translateReply(std::string& out);
    void translateHead(std::string& out);
    void onUpstreamEnd();
    void complete(std::string& out);
    void fail(const Failure& failure);
    Failure upstreamFailure(const std::string& what) const;
    http::Parser newParser() const;
    void report();

    Services& m_services;
    Client& m_client;
    Job m_job;
    ReplyWriter m_writer;
    http::Parser m_parser;
    std::shared_ptr<Dialer> m_dialer;
    Upstream m_upstream;
    Result m_result;
    Clock::time_point m_began = Clock::now();
    std::size_t m_bodySent = 0;
    bool m_pooled = false;
    bool m_heard = false;
    bool m_replying = false;
    bool m_upstreamStaysOpen = false;
};

} // namespace nodgate::proxy
