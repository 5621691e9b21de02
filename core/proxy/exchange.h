#pragma once

#include "core/http/parser.h"
#include "core/proxy/dialer.h"
#include "core/proxy/hearing.h"
#include "core/proxy/reply_screen.h"
#include "core/proxy/rewrite.h"

namespace nodgate::proxy {

/// A request that waits for its verdict, or has been allowed.
struct Job {
    Attempt attempt;
    Subject subject; ///< Its `parent` is the request's own id, once that is allowed.
    policy::Decision decision;
    Manner manner;

    const HttpRequest& request() const { return std::get<HttpRequest>(attempt.action); }
    /// As it leaves: without its secrets, for a model's provider.
    const HttpRequest& sent() const {
        return decision.redacted ? std::get<HttpRequest>(*decision.redacted) : request();
    }
};

/// Sends one allowed request upstream, passes its reply back through the screen and reports the result.
class Exchange : public Stream::Observer, public std::enable_shared_from_this<Exchange> {
public:
    class Client {
    public:
        virtual ~Client() = default;
        virtual bool congested() const = 0;
        virtual void sendReply(std::string_view bytes) = 0;
        /// The exchange is over. With no `closing`, the connection goes on.
        virtual void endReply(std::optional<Stream::Closing> closing) = 0;
        /// The exchange is over, with no result yet: the server has agreed to a WebSocket.
        virtual void upgrade(Upstream upstream, const Swapped& swapped) = 0;
    };

    /// The client owns the exchange, and drops it when it is over or after abandon().
    Exchange(Services& services, Client& client, std::shared_ptr<const Job> job);

    void start();
    /// Goes on with whatever can be done; for when the client has room again.
    void onStreamChange() override;
    /// Ends the exchange, and tells both the client and the daemon why.
    void fail(const Failure& failure);
    /// The client has gone.
    void abandon();

private:
    enum class Renewal { NotYet, Awaited, Done };

    Outgoing prepare();
    void onRenewed();
    void dial();
    void send(Upstream upstream);
    void sendBody();
    void advance();
    void readReply();
    void takeHead();
    bool passPortions();
    void onRuling(const Ruling& ruling);
    void warn(const Attempt& attempt, const policy::Decision& decision);
    void breakOff();
    void pass(std::string bytes);
    void flush();
    void onUpstreamEnd();
    void complete();
    Failure upstreamFailure(const std::string& what) const;
    http::Parser newParser() const;
    void report();

    Services& m_services;
    Client& m_client;
    std::shared_ptr<const Job> m_job;
    Destination m_destination;
    Outgoing m_request;
    ReplyWriter m_writer;
    http::Parser m_parser;
    std::shared_ptr<Dialer> m_dialer;
    Upstream m_upstream;
    http::Head m_head;
    std::optional<ReplyScreen> m_screen;
    ReplyScreen::Portion m_held;
    std::optional<Hearing> m_hearing; ///< About what is held.
    std::string m_out;                ///< Gathered, so that a small reply leaves in one write.
    std::optional<Failure> m_fault;   ///< Ends the reply once what came before it has passed.
    Result m_result;
    Clock::time_point m_began = Clock::now();
    std::size_t m_bodySent = 0;
    Renewal m_renewal = Renewal::NotYet;
    bool m_pooled = false;
    bool m_heard = false;
    bool m_replying = false;
};

} // namespace nodgate::proxy
