#pragma once

#include "core/http/websocket.h"
#include "core/proxy/exchange.h"
#include "core/proxy/relay.h"

namespace nodgate::proxy {

/// An open WebSocket. Each message is read whole and judged, then written anew as one frame.
class SocketRelay final : public Relay {
public:
    SocketRelay(Services& services, std::shared_ptr<Stream> client, std::shared_ptr<const Job> handshake,
                const Swapped& swapped);

    void start(Upstream upstream);

private:
    /// One direction.
    struct Lane {
        Lane(Services& services, http::Side side)
            : writer(side), reader(side, services.limits.messageBytes), reservation(services) {}

        http::Side writer;
        http::SocketReader reader;
        Reservation reservation;
        http::Opcode opcode = http::Opcode::Text;
        Attempt attempt;
        std::optional<Hearing> hearing;
    };

    void advance() override;
    std::optional<Failure> revoked() const override;
    void takeLeave(const std::optional<Failure>& failure) override;

    Stream& sourceOf(const Lane& lane) const;
    Stream& sinkOf(const Lane& lane) const;
    bool pump(Lane& lane);
    std::optional<http::SocketMessage> read(Lane& lane);
    void judge(Lane& lane, http::SocketMessage message);
    void onRuling(Lane& lane, Ruling ruling);
    void forward(Lane& lane, policy::Decision decision);

    std::shared_ptr<const Job> m_handshake;
    Masker m_masker;
    Lane m_outward;
    Lane m_inward;
    http::CloseCode m_closeCode = http::CloseCode::Policy;
};

} // namespace nodgate::proxy
