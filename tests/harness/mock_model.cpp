#include "tests/harness/mock_model.h"

#include "core/base/error.h"
#include "core/base/json.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::test {
namespace {

struct Conversation {
    std::vector<std::string> toDo;
    int calls = 0;
};

void readPrompt(Conversation& conversation, const std::string& text) {
    constexpr std::string_view marker = "run: ";
    for (const std::string& line : split(text, '\n')) {
        if (line.starts_with(marker)) {
            conversation.toDo.push_back(line.substr(marker.size()));
        }
    }
}

Conversation readConversation(const Json& request) {
    Conversation conversation;
    for (const Json& message : request["messages"].items()) {
        readPrompt(conversation, message["content"].str());
        for (const Json& block : message["content"].items()) {
            readPrompt(conversation, block["text"].str());
            conversation.calls += block["type"].str() == "tool_use" ? 1 : 0;
        }
    }
    return conversation;
}

void streamReply(localserver::Responder& responder, const Json& model, const Json& block, const Json& delta) {
    const auto send = [&responder](const std::string& type, Json data) {
        responder.chunk("event: " + type + "\ndata: " + data.set("type", type).dump() + "\n\n");
    };
    const Json usage = Json::object({{"input_tokens", 10}, {"output_tokens", 10}});
    const Json message = Json::object({{"id", "msg_" + block["id"].str()},
                                       {"type", "message"},
                                       {"role", "assistant"},
                                       {"model", model},
                                       {"content", Json::array()},
                                       {"usage", usage}});
    const char* const reason = block["type"].str() == "tool_use" ? "tool_use" : "end_turn";
    responder.beginStream(200, {{"Content-Type", "text/event-stream"}});
    send("message_start", Json::object({{"message", message}}));
    send("content_block_start", Json::object({{"index", 0}, {"content_block", block}}));
    send("content_block_delta", Json::object({{"index", 0}, {"delta", delta}}));
    send("content_block_stop", Json::object({{"index", 0}}));
    send("message_delta",
         Json::object({{"delta", Json::object({{"stop_reason", reason}})}, {"usage", usage}}));
    send("message_stop", Json::object());
}

void playModel(const localserver::Request& request, localserver::Responder& responder) {
    if (request.method != "POST" || split(request.target, '?').front() != "/v1/messages") {
        responder.reply(404, "{}", {{"Content-Type", "application/json"}});
        return;
    }
    const Json body = Json::parse(request.body);
    const Conversation conversation = readConversation(body);
    const bool hasBash = std::ranges::any_of(body["tools"].items(),
                                             [](const Json& tool) { return tool["name"].str() == "Bash"; });
    const std::string number = std::to_string(conversation.calls);
    if (hasBash && std::cmp_less(conversation.calls, conversation.toDo.size())) {
        const Json input = Json::object({{"command", conversation.toDo[conversation.calls]}});
        streamReply(responder, body["model"],
                    Json::object({{"type", "tool_use"},
                                  {"id", "toolu_" + number},
                                  {"name", "Bash"},
                                  {"input", Json::object()}}),
                    Json::object({{"type", "input_json_delta"}, {"partial_json", input.dump()}}));
    } else {
        streamReply(responder, body["model"],
                    Json::object({{"type", "text"}, {"id", "text_" + number}, {"text", ""}}),
                    Json::object({{"type", "text_delta"}, {"text", "Finished " + number}}));
    }
}

} // namespace

fs::path claudeFolder() {
    fs::path folder = fs::path(NODGATE_BUILD_DIR) / "agents/node_modules/.bin";
    if (!fs::exists(folder / "claude")) {
        throw refused("Claude Code is not in " + folder.string(),
                      "`installers/quickstart.sh test` installs it.");
    }
    return folder;
}

MockModel::MockModel() : m_server(playModel, {.tlsHosts = {host}}) {}

bool MockModel::hasRead(std::string_view text) const {
    return std::ranges::any_of(m_server.requests(), [text](const localserver::Request& request) {
        return request.body.find(text) != std::string::npos;
    });
}

} // namespace nodgate::test
