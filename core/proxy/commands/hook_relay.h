#pragma once

#include "core/hooks/tool_call.h"
#include "core/proxy/commands/local_hearing.h"
#include "core/proxy/relay.h"

namespace nodgate::proxy {

/// Answers one question of the hook program, which is a tool call in the agent's own format.
class HookRelay : public Relay {
public:
    HookRelay(Services& services, std::shared_ptr<Stream> client)
        : Relay(services, std::move(client)), m_reservation(services) {}

    static bool recognises(std::string_view input);

private:
    void advance() override;
    std::optional<Failure> revoked() const override { return std::nullopt; }
    void takeLeave(const std::optional<Failure>& failure) override;

    void hear(const rpc::Message& question);
    void onRuling(const Ruling& ruling);
    void answer(const hooks::Reply& reply);

    Reservation m_reservation;
    rpc::Decoder m_decoder;
    std::optional<LocalHearing> m_hearing;
    Json m_message;  ///< For an MCP tool.
    Json m_identity; ///< What tells a second report of this very call; null where nothing does.
};

/// Turns an ask into an allow where all that asks is an MCP call that was approved at the hook.
void applyHookApproval(Services& services, const HttpRequest& request, policy::Decision& decision);

} // namespace nodgate::proxy
