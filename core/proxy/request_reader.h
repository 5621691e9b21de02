#pragma once

#include "core/http/parser.h"
#include "core/proxy/admission.h"
#include "core/proxy/services.h"

namespace nodgate::proxy {

/// Reads one whole request within the limits. Its body counts against the gate's total for as long
/// as the reader lives.
class RequestReader {
public:
    enum class Progress { More, Connect, Request };

    RequestReader(Services& services, const std::optional<Tunnel>& tunnel)
        : m_services(services), m_tunnel(tunnel), m_reservation(services) {}

    /// Takes what it can from the stream. Throws a Failure.
    Progress read(Stream& stream);

    bool started() const { return m_parser.started(); }
    bool inHead() const { return m_parser.started() && !m_parser.headDone(); }
    const http::Head& head() { return m_parser.head(); }
    Manner manner();
    /// After Progress::Request.
    HttpRequest takeRequest();

private:
    void feed(Stream& stream);
    void admit(Stream& stream);
    void charge(std::uint64_t bodyBytes);

    Services& m_services;
    const std::optional<Tunnel>& m_tunnel;
    http::Parser m_parser{http::Parser::Kind::Request};
    HttpRequest m_request;
    Reservation m_reservation;
};

} // namespace nodgate::proxy
