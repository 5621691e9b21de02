#pragma once

#include "core/http/message.h"

// The checks that a request's head must pass before the policy sees it. Each throws a Failure.

namespace nodgate::proxy {

/// What a client's CONNECT has opened.
struct Tunnel {
    Endpoint endpoint;
    bool secure = false;
};

/// Compares digests, so that the time taken says nothing about the password.
bool isPassword(std::string_view given, std::string_view password);
/// Does nothing for an empty `token`.
void checkPassword(const http::Head& head, const std::string& token);
/// Where a CONNECT leads.
Endpoint tunnelTarget(const http::Head& head);
/// What a request is for. Tunnel, target and Host must agree, or a rule for one host would let a
/// request through to another that shares its address.
Url requestUrl(const http::Head& head, const std::optional<Tunnel>& tunnel);
bool namesWebSocket(const http::Headers& headers);
/// After any upgrade but a WebSocket's, the gate could not see what is sent. A model's provider
/// gets none: its clients then turn to event streams.
void checkUpgrade(const http::Head& head, bool toProvider);

/// SHA-256 of "METHOD URL\n", a "name: value\n" for each header, "\n" and the body.
std::string digestOf(const HttpRequest& request);

} // namespace nodgate::proxy
