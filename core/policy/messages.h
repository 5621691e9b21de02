#pragma once

#include "core/policy/judgement.h"

/// Judges MCP and A2A messages, on their own or inside other traffic.
namespace nodgate::policy {

void judgeMcp(Judgement& judgement, const Json& messageOrBatch, McpMessages::Sender sender);
void judgeA2a(Judgement& judgement, const Json& messages, const Json& card, Way way);
/// Judges a body, an event or a WebSocket message as MCP or A2A, if it has their shape.
void judgeEmbedded(Judgement& judgement, std::string_view text, Way way);
/// Denies a URL that the other side wants followed, if it is private and the policy does not list it.
void judgeLink(Judgement& judgement, const Url& from, std::string_view link, const std::string& what);

} // namespace nodgate::policy
