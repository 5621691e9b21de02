#pragma once

#include "core/proxy/exchange.h"
#include "core/proxy/relay.h"
#include "core/proxy/request_reader.h"

namespace nodgate::proxy {

/// One connection from the agent. It takes a request at a time: read, decide, wait for the daemon, relay.
class Connection : public Stream::Observer,
                   public Exchange::Client,
                   public std::enable_shared_from_this<Connection> {
public:
    /// `onClosed` is when the owner lets go.
    Connection(Services& services, Fd socket, std::function<void(const Connection&)> onClosed);

    void start();
    /// Answers with the failure, tells the daemon and closes.
    void reject(const Failure& failure);
    /// Cuts what is under way, if the new policy would not allow it.
    void onPolicy();

private:
    enum class Phase { Reading, OpeningTunnel, NamingSender, Waiting, Relaying, HandedOver, Closing };

    void onStreamChange() override;
    bool congested() const override { return m_stream->congested(); }
    void sendReply(std::string_view bytes) override;
    void endReply(std::optional<Stream::Closing> closing) override;
    void upgrade(Upstream upstream, const Swapped& swapped) override;

    void read();
    bool speaksPostgres() const;
    void openTunnel();
    void enterTunnel();
    void awaitInput();
    void submit();
    void judge();
    void hear(policy::Decision decision);
    std::optional<Failure> spend();
    void onRuling(Ruling ruling);
    void watchForHangUp();
    void hangUp();
    void close(Stream::Closing how);
    std::string target();

    Services& m_services;
    std::function<void(const Connection&)> m_onClosed;
    SenderLookup m_lookup;
    std::shared_ptr<Stream> m_stream;
    Phase m_phase = Phase::Reading;
    std::optional<Tunnel> m_tunnel;
    std::optional<RequestReader> m_reader;
    std::shared_ptr<Job> m_job;
    std::optional<Hearing> m_hearing;
    std::optional<Failure> m_overBudget;
    std::shared_ptr<Exchange> m_exchange;
    std::shared_ptr<Relay> m_relay;
    bool m_spent = false;
    bool m_used = false; ///< It has carried a request.
    bool m_replyBegun = false;
    bool m_probed = false;
};

} // namespace nodgate::proxy
