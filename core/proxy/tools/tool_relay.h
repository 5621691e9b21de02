#pragma once

#include "core/proxy/relay.h"
#include "core/proxy/tools/own_tools.h"

namespace nodgate::proxy {

/// Serves nodgate's own MCP tools on a connection from `nodgate mcp serve`.
class ToolRelay : public Relay {
public:
    ToolRelay(Services& services, std::shared_ptr<Stream> client)
        : Relay(services, std::move(client)), m_reservation(services) {}

    static bool recognises(std::string_view input);

private:
    void advance() override;
    std::optional<Failure> revoked() const override { return std::nullopt; }
    void takeLeave(const std::optional<Failure>& failure) override;

    void take(const std::string& line);
    void call(toolserver::Step step);
    void closeIfDone();

    Reservation m_reservation;
    toolserver::Lines m_lines;
    bool m_greeted = false;
    bool m_leaving = false;
    std::map<std::string, std::shared_ptr<Errand>> m_errands; ///< By their ids, as JSON.
};

} // namespace nodgate::proxy
