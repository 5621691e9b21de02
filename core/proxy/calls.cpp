#include "core/proxy/calls.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/policy/body.h"

#include <algorithm>
#include <span>

namespace nodgate::proxy {
namespace {

/// In JSON-RPC's range for a server's own errors.
constexpr int refusedCode = -32003;

std::span<const Json> eachMessage(const Json& messages) {
    return messages.isArray() ? std::span(messages.items()) : std::span(&messages, 1);
}

bool callsAny(const Json& messages, std::initializer_list<std::string_view> prefixes) {
    return std::ranges::any_of(eachMessage(messages), [&](const Json& message) {
        return std::ranges::any_of(
            prefixes, [&](std::string_view prefix) { return message["method"].str().starts_with(prefix); });
    });
}

bool isA2aPath(std::string_view path) {
    return std::ranges::any_of(std::array{"/.well-known/agent.json", "/.well-known/agent-card.json",
                                          "/message:send", "/message:stream"},
                               [&](const char* ending) { return path.ends_with(ending); });
}

} // namespace

std::string Calls::names() const {
    constexpr std::size_t mostNames = 8;
    std::vector<std::string> names;
    for (const Json& message : eachMessage(messages)) {
        if (message.has("method") && names.size() < mostNames) {
            names.emplace_back(trimmed(message["method"].str() + " " + message["params"]["name"].str()));
        }
    }
    return join(names, ", ");
}

Json rpcMessagesIn(std::string_view text) {
    if (text.find("\"jsonrpc\"") == std::string_view::npos) {
        return {};
    }
    try {
        Json messages = Json::parse(text);
        const bool rpc =
            std::ranges::any_of(eachMessage(messages), [](auto& one) { return one.has("jsonrpc"); });
        return rpc ? messages : Json();
    } catch (const Error&) {
        return {};
    }
}

Calls callsIn(const HttpRequest& request) {
    const auto has = [&](const char* name) { return http::findHeader(request.headers, name) != nullptr; };
    policy::Body body(request.headers, request.body);
    Calls calls{.messages = rpcMessagesIn(has("Content-Encoding") ? body.text().value_or("") : request.body)};
    if (has("Mcp-Session-Id") || has("MCP-Protocol-Version") ||
        callsAny(calls.messages,
                 {"initialize", "tools/", "resources/", "prompts/", "completion/", "notifications/"})) {
        calls.talk = Talk::Mcp;
    } else if (isA2aPath(request.url.path()) ||
               callsAny(calls.messages, {"message/", "tasks/", "SendMessage", "SendStreaming", "GetTask"})) {
        calls.talk = Talk::A2a;
    }
    return calls;
}

std::string errorsFor(const Json& messages, bool requests, const Failure& failure) {
    const std::string text = "Refused by nodgate (" + failure.rule + "): " + failure.reason +
                             (failure.advice.empty() ? "" : " " + failure.advice);
    const Json data =
        Json::object({{"rule", failure.rule}, {"reason", failure.reason}, {"note", failure.advice}});
    const Json error = Json::object({{"code", refusedCode}, {"message", text}, {"data", data}});
    Json errors = Json::array();
    for (const Json& message : eachMessage(messages)) {
        if (message.has("id") && message.has("method") == requests) {
            errors.push(Json::object({{"jsonrpc", "2.0"}, {"id", message["id"]}, {"error", error}}));
        }
    }
    if (errors.items().empty()) {
        return {};
    }
    return (messages.isArray() ? errors : errors.items().front()).dump();
}

/// MCP clients take any other status than 200 for a broken transport, or for a call to log in.
std::string refusalOf(const HttpRequest& request, const Failure& failure, const Manner& manner) {
    const auto accepted = http::listedIn(request.headers, "Accept");
    if (failure.status == 403 && !failure.rule.starts_with("network.") &&
        std::ranges::count(accepted, "text/event-stream") != 0) {
        const Calls calls = callsIn(request);
        const std::string errors = calls.talk == Talk::Mcp ? errorsFor(calls.messages, true, failure) : "";
        if (!errors.empty()) {
            return jsonReply(200, errors, manner);
        }
    }
    return replyFor(failure, manner);
}

} // namespace nodgate::proxy
