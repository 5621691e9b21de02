#pragma once

#include "core/proxy/exchange.h"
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

private:
    enum class Phase { Reading, OpeningTunnel, Waiting, Relaying, Closing };

    void onStreamChange() override;
    bool congested() const override { return m_stream->congested(); }
    void sendReply(std::string_view bytes) override;
    void endReply(std::optional<Stream::Closing> closing) override;

    void read();
    void openTunnel();
    void enterTunnel();
    void awaitInput();
    void submit();
    void onVerdict(const std::optional<Failure>& refusal);
    void watchForHangUp();
    void hangUp();
    void close(Stream::Closing how);
    std::string target();

    Services& m_services;
    std::function<void(const Connection&)> m_onClosed;
    std::shared_ptr<Stream> m_stream;
    Phase m_phase = Phase::Reading;
    std::optional<Tunnel> m_tunnel;
    std::optional<RequestReader> m_reader;
    policy::Decision m_decision;
    Job m_job;
    std::shared_ptr<Exchange> m_exchange;
    bool m_replyBegun = false;
    bool m_probed = false;
};

} // namespace nodgate::proxy
