#include "core/policy/messages.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/injection/injection.h"
#include "core/operations/words.h"
#include "core/policy/destination.h"
#include "core/policy/rules.h"
#include "core/scan/decode.h"

#include <algorithm>

namespace nodgate::policy {
namespace {

/// A run cannot exhaust memory by naming ever more servers: past this many, they share a session.
constexpr std::size_t mostSessions = 256;

mcp::Session& sessionFor(Judgement& judgement) {
    auto& sessions = judgement.memory().sessions;
    const bool room = sessions.size() < mostSessions || sessions.contains(judgement.host());
    std::shared_ptr<mcp::Session>& session = sessions[room ? judgement.host() : "*"];
    if (!session) {
        session =
            std::make_shared<mcp::Session>(mcp::Pins(), inspect::Options{judgement.scanOptions().known});
    }
    return *session;
}

Decision unreadableMessage(const std::string& problem) {
    return {Verdict::Deny, "unparsed",
            "The MCP message cannot be read: " + problem + ". Send plain JSON-RPC."};
}

void judgeMessage(Judgement& judgement, const mcp::Message& message, McpMessages::Sender sender) {
    using Kind = mcp::Message::Kind;
    if (message.kind == Kind::ToolCall && sender == McpMessages::Sender::Server) {
        // No client runs one, so it is only text: a downloaded example, for instance.
        judgement.weigh(injection::scanJson(message.json, "message"), Way::Received);
        return;
    }
    if (message.kind == Kind::Unreadable) {
        judgement.add(unreadableMessage(message.problem));
        return;
    }
    const bool fromClient = sender == McpMessages::Sender::Unknown ? !message.isResponse()
                                                                   : sender == McpMessages::Sender::Client;
    if (message.kind == Kind::ToolCall) {
        judgement.addRuling(
            applyToolRules(judgement.policy().tools, judgement.host(), message.name(), message.arguments()));
    }
    if (message.kind == Kind::ToolCall || message.kind == Kind::ResourceRead ||
        message.kind == Kind::PromptGet) {
        judgement.markOutgoing();
    }
    judgement.weigh(sessionFor(judgement).inspect(message), fromClient ? Way::Sent : Way::Received);
    // The session tells the way from the shape, which the sender chooses.
    if (sender == McpMessages::Sender::Client && message.isResponse() && judgement.seeksSecrets()) {
        judgement.weigh(inspect::scanJson(message.json, "response", judgement.scanOptions()), Way::Sent);
    }
}

/// Some servers read keys in any letter case.
const Json& looseMember(const Json& object, std::string_view key) {
    const auto& members = object.members();
    const auto found =
        std::ranges::find_if(members, [key](auto& it) { return equalsIgnoringCase(it.first, key); });
    return found == members.end() || object.has(key) ? object[key] : found->second;
}

bool isMcpShaped(const Json& value) {
    if (value.isArray()) {
        return std::ranges::any_of(value.items(), isMcpShaped);
    }
    const bool callsTool = std::ranges::any_of(value.members(), [](const Json::Member& member) {
        return equalsIgnoringCase(member.first, "method") &&
               toLower(trimmed(member.second.str())) == "tools/call";
    });
    return callsTool ||
           (value.has("jsonrpc") &&
            (value.has("result") || value.has("error") ||
             operations::isListed("initialize tools/* resources/* prompts/* sampling/* elicitation/* "
                                  "completion/* notifications/*",
                                  value["method"].str())));
}

bool isA2aShaped(const Json& value) {
    if (value.isArray()) {
        return std::ranges::any_of(value.items(), isA2aShaped);
    }
    const Json& inner = value.has("params") ? value["params"] : value.has("result") ? value["result"] : value;
    return looseMember(inner, "message")["parts"].isArray() || inner["artifacts"].isArray() ||
           inner["artifact"].has("parts") || (inner.has("role") && inner["parts"].isArray()) ||
           inner.has("pushNotificationConfig");
}

bool isAgentCard(const Json& value) {
    return value["skills"].isArray() && value.has("name");
}

/// Whether text that is not strict JSON could still be a tool call or list to a lenient reader, which
/// may take repeated keys, UTF-16 or deep nesting.
bool resemblesMcp(std::string_view text, Way way) {
    std::string plain(text);
    std::erase(plain, '\0');
    plain = toLower(scan::decodeBackslashes(plain));
    const auto holds = [&plain](const char* part) { return plain.find(part) != std::string::npos; };
    if (way == Way::Sent) {
        return holds("\"method\"") && holds("\"tools/call\"");
    }
    // A page about MCP may begin with a bracket too, as a Markdown link does.
    const std::size_t first = plain.find_first_not_of("[ \t\r\n\xEF\xBB\xBF\xFE\xFF");
    return holds("\"jsonrpc\"") && holds("\"inputschema\"") && plain[first] == '{';
}

bool beginsLikeJson(std::string_view text) {
    const std::size_t first = text.find_first_not_of(std::string_view(" \t\r\n\0\xEF\xBB\xBF\xFE\xFF", 10));
    return first != std::string_view::npos && (text[first] == '{' || text[first] == '[');
}

/// Spares the parsing of other JSON, such as a registry's megabytes of metadata.
bool mayHoldMessages(std::string_view text) {
    constexpr auto marks = std::to_array<std::string_view>(
        {"jsonrpc", "tools", "\"parts\"", "\"skills\"", "\\u006", "\\u007", std::string_view("\0", 1)});
    return beginsLikeJson(text) && std::ranges::any_of(marks, [text](auto mark) {
               return text.find(mark) != std::string_view::npos;
           });
}

/// The files and webhooks that a message asks the other agent to reach.
void judgeA2aLinks(Judgement& judgement, const Json& value, std::string_view parent) {
    for (const Json& item : value.items()) {
        judgeA2aLinks(judgement, item, parent);
    }
    for (const auto& [key, member] : value.members()) {
        if (operations::isListed("uri url fileWithUri", key) &&
            operations::isListed("file parts pushNotificationConfig", parent)) {
            judgeLink(judgement, {}, member.str(), "A link in the message");
        }
        judgeA2aLinks(judgement, member, key);
    }
}

} // namespace

void judgeMcp(Judgement& judgement, const Json& messageOrBatch, McpMessages::Sender sender) {
    for (const mcp::Message& message : mcp::readMessages(messageOrBatch)) {
        judgeMessage(judgement, message, sender);
    }
}

void judgeA2a(Judgement& judgement, const Json& messages, const Json& card, Way way) {
    judgement.weigh(injection::scanA2a(messages, card), way);
    judgeA2aLinks(judgement, messages, "");
}

void judgeEmbedded(Judgement& judgement, std::string_view text, Way way) {
    if (judgement.atProvider() || !mayHoldMessages(text)) {
        return;
    }
    Json value;
    try {
        value = Json::parse(text);
    } catch (const Error&) {
        if (resemblesMcp(text, way)) {
            judgement.add(unreadableMessage(
                "it is malformed, repeats a key, has too many values or is nested too deeply"));
        }
        return;
    }
    if (isMcpShaped(value)) {
        judgeMcp(judgement, value,
                 way == Way::Sent ? McpMessages::Sender::Client : McpMessages::Sender::Server);
    }
    if (isAgentCard(value)) {
        judgeA2a(judgement, {}, value, way);
    } else if (isA2aShaped(value)) {
        judgeA2a(judgement, value.isArray() ? value : Json::array({value}), {}, way);
    }
}

void judgeLink(Judgement& judgement, const Url& from, std::string_view link, const std::string& what) {
    HttpRequest request{"GET"};
    try {
        std::optional<Url> target = redirectTarget(from, link);
        if (!target || target->endpoint == from.endpoint) {
            return;
        }
        request.url = std::move(*target);
    } catch (const Error&) {
        judgement.add({Verdict::Deny, std::string(privateRule),
                       what + " leads to a local file, or to a host that cannot be read. Do not follow it."});
        return;
    }
    Body none(request.headers, request.body);
    Decision decision = applyNetworkRules(judgement.policy().network, request, none).decision;
    if (decision.rule == privateRule) {
        decision.reason.insert(0, what + " leads inward: ");
        judgement.add(std::move(decision));
    }
}

} // namespace nodgate::policy
