#include "core/mcp/message.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/scan/decode.h"

namespace nodgate::mcp {
namespace {

using Kind = Message::Kind;

/// Some JSON readers match keys in any letter case, and would see another message than this one does.
bool hasLookalikeKey(const Json& object, std::initializer_list<std::string_view> keys) {
    for (const auto& [key, value] : object.members()) {
        const std::string folded = toLower(scan::foldUnicode(key));
        for (const std::string_view wanted : keys) {
            if (key != wanted && folded == wanted) {
                return true;
            }
        }
    }
    return false;
}

Kind requestKind(const Json& json) {
    const std::string method = toLower(trimmed(json["method"].str()));
    for (const auto& [name, kind] : {std::pair{"tools/call", Kind::ToolCall},
                                     {"resources/read", Kind::ResourceRead},
                                     {"resources/subscribe", Kind::ResourceRead},
                                     {"prompts/get", Kind::PromptGet},
                                     {"sampling/createmessage", Kind::Sampling},
                                     {"elicitation/create", Kind::Elicitation}}) {
        if (method == name) {
            return kind;
        }
    }
    return json.has("id") ? Kind::Request : Kind::Notification;
}

Kind resultKind(const Json& result) {
    for (const auto& [key, kind] : {std::pair{"tools", Kind::ToolList},
                                    {"protocolVersion", Kind::Initialized},
                                    {"instructions", Kind::Initialized},
                                    {"resources", Kind::Listing},
                                    {"resourceTemplates", Kind::Listing},
                                    {"prompts", Kind::Listing},
                                    {"contents", Kind::Resource},
                                    {"messages", Kind::Prompt},
                                    {"role", Kind::Result},
                                    {"action", Kind::Result},
                                    {"content", Kind::ToolResult},
                                    {"structuredContent", Kind::ToolResult}}) {
        if (result.has(key)) {
            return kind;
        }
    }
    return Kind::Result;
}

std::string problemOf(const Message& message) {
    const Json& json = message.json;
    if (!json.isObject()) {
        return "a message must be a JSON object";
    }
    if (hasLookalikeKey(json, {"id", "method", "params", "result", "error"}) ||
        hasLookalikeKey(message.params(), {"name", "arguments", "uri"})) {
        return "a key differs from one of the protocol's only in its spelling";
    }
    const auto given = [&](std::string_view key) { return json[key].isNull() ? 0 : 1; };
    const int parts = given("method") + given("result") + given("error");
    if (parts > 1 || (parts == 0 && !json.has("result"))) {
        return "a message must have exactly one of method, result and error";
    }
    if (json.has("method") && message.method().empty()) {
        return "its method is not a name";
    }
    if (message.id().isArray() || message.id().isObject() || message.id().isBool()) {
        return "its id is neither a string nor a number";
    }
    if (message.kind == Kind::ToolCall && message.name().empty()) {
        return "it calls a tool without naming one";
    }
    if (message.kind == Kind::ToolList && !message.result()["tools"].isArray()) {
        return "its tools are not a list";
    }
    return {};
}

Message readMessage(const Json& json) {
    Message message{.json = json};
    message.kind = json.has("method")       ? requestKind(json)
                   : json["error"].isNull() ? resultKind(json["result"])
                                            : Kind::Error;
    message.problem = problemOf(message);
    if (!message.problem.empty()) {
        message.kind = Kind::Unreadable;
    }
    return message;
}

} // namespace

const std::string& Message::name() const {
    return params()[kind == Kind::ResourceRead ? "uri" : "name"].str();
}

std::vector<Message> readMessages(const Json& value) {
    if (!value.isArray()) {
        return {readMessage(value)};
    }
    if (value.items().empty() || value.items().size() > maxBatch) {
        return {{.problem = "a batch must hold 1 to " + std::to_string(maxBatch) + " messages"}};
    }
    std::vector<Message> messages;
    for (const Json& item : value.items()) {
        messages.push_back(readMessage(item));
    }
    return messages;
}

std::vector<Message> parseMessages(std::string_view text) {
    if (text.size() > maxMessageBytes) {
        return {{.problem = "it is larger than " + std::to_string(maxMessageBytes >> 20) + " MiB"}};
    }
    try {
        return readMessages(Json::parse(text));
    } catch (const Error& error) {
        return {{.problem = error.what()}};
    }
}

} // namespace nodgate::mcp
