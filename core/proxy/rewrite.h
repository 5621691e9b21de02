#pragma once

#include "core/proxy/failure.h"
#include "core/proxy/secrets.h"
#include "core/tracing/span.h"

// No head passes through as it came: each is written anew from what was parsed, so that the next
// program cannot read it differently.

namespace nodgate::proxy {

/// A request as it will leave.
struct Outgoing {
    std::string head;
    std::string_view body; ///< The request's own.
    Swapped swapped;
    bool idempotent = false;
    bool webSocket = false;
};

Outgoing rewriteRequest(const HttpRequest& request, const Secrets& secrets,
                        const std::optional<tracing::Span>& span);
/// Whether a 101 reply agrees to a WebSocket with no extension, which would hide its messages.
bool isPlainWebSocket(const http::Headers& headers);

/// Writes an upstream's reply for the client, with the swapped secrets masked.
class ReplyWriter {
public:
    ReplyWriter(const Manner& manner, const Swapped& swapped);

    /// A 1xx reply.
    void interim(http::Head head, std::string& out) const;
    /// The 101 reply that opens a WebSocket.
    void upgrade(http::Head head, std::string& out) const;
    /// Throws a Failure where the body could hide a secret from the mask.
    void admit(const http::Head& head) const;
    void begin(http::Head head, std::string& out);
    void body(std::string bytes, std::string& out);
    void end(std::string& out);

    bool keepAlive() const { return m_manner.keepAlive; }
    bool delimitedByClose() const { return m_framing == Framing::Close; }

private:
    enum class Framing { Length, Chunks, Close };

    void appendFields(http::Head& head, std::string& out) const;
    void appendFramed(std::string bytes, std::string& out) const;

    Manner m_manner;
    Masker m_masker;
    bool m_carriedSecret;
    Framing m_framing = Framing::Length;
};

} // namespace nodgate::proxy
