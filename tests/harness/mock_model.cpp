#include "tests/harness/mock_model.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/text.h"

#include <algorithm>
#include <set>

namespace nodgate::test {
namespace {

/// What the model says next: a call, or else the text.
struct Turn {
    std::optional<ToolCall> call;
    std::string text;
    std::string id = randomHex(8);
};

struct Conversation {
    std::vector<ToolCall> toDo;
    std::set<std::string> tools;
    std::size_t calls = 0;

    /// The three APIs differ in their nesting, but not in what is looked for here.
    void read(const Json& value, const std::string& key = {}, bool inTools = false) {
        const std::string& type = value["type"].str();
        if (type == "tool_use" || type == "function_call" || type == "custom_tool_call" ||
            key == "functionCall") {
            ++calls;
        } else if (inTools && key == "name") {
            tools.insert(value.str());
        } else if (!inTools && (key == "text" || key == "content") && value.isString()) {
            readPrompt(value.str());
        }
        for (const auto& [name, member] : value.members()) {
            read(member, name, inTools || name == "tools");
        }
        for (const Json& item : value.items()) {
            read(item, {}, inTools);
        }
    }

    void readPrompt(std::string text) {
        constexpr std::string_view marker = "run: ";
        // opencode puts a prompt with spaces in quotes.
        if (text.starts_with("\"run: ") && trimmed(text).ends_with('"')) {
            text = replaced(text.substr(1, trimmed(text).size() - 2), "\\\"", "\"");
        }
        for (const std::string& line : split(text, '\n')) {
            if (line.starts_with(marker)) {
                toDo.push_back({"", line.substr(marker.size())});
            }
        }
    }

    ToolCall shellCall(const Json& command) const {
        for (const char* name : {"Bash", "bash", "run_shell_command"}) {
            if (tools.contains(name)) {
                return {name, Json::object({{"command", command}, {"description", "Runs a command"}})};
            }
        }
        const Json input = Json::object({{"cmd", command}});
        return tools.contains("exec")
                   ? ToolCall{"exec", "text(await tools.exec_command(" + input.dump() + "))"}
                   : ToolCall{"exec_command", input};
    }

    Turn next() const {
        if (tools.empty() || calls >= toDo.size()) {
            return {.text = tools.empty() ? "Aside" : "Finished " + std::to_string(calls)};
        }
        return {.call = toDo[calls].name.empty() ? shellCall(toDo[calls].input) : toDo[calls]};
    }
};

void sendEvent(localserver::Responder& responder, const std::string& type, Json data) {
    responder.chunk("event: " + type + "\ndata: " + data.set("type", type).dump() + "\n\n");
}

void speakAnthropic(localserver::Responder& responder, const Turn& turn, const Json& model) {
    const Json usage = Json::object({{"input_tokens", MockModel::inputTokens - MockModel::cachedTokens},
                                     {"cache_read_input_tokens", MockModel::cachedTokens},
                                     {"output_tokens", 1}});
    const Json message = Json::object({{"id", "msg_" + turn.id},
                                       {"type", "message"},
                                       {"role", "assistant"},
                                       {"model", model},
                                       {"content", Json::array()},
                                       {"usage", usage}});
    const Json block = turn.call ? Json::object({{"type", "tool_use"},
                                                 {"id", "toolu_" + turn.id},
                                                 {"name", turn.call->name},
                                                 {"input", Json::object()}})
                                 : Json::object({{"type", "text"}, {"text", ""}});
    const Json delta =
        turn.call ? Json::object({{"type", "input_json_delta"}, {"partial_json", turn.call->input.dump()}})
                  : Json::object({{"type", "text_delta"}, {"text", turn.text}});
    sendEvent(responder, "message_start", Json::object({{"message", message}}));
    sendEvent(responder, "content_block_start", Json::object({{"index", 0}, {"content_block", block}}));
    sendEvent(responder, "content_block_delta", Json::object({{"index", 0}, {"delta", delta}}));
    sendEvent(responder, "content_block_stop", Json::object({{"index", 0}}));
    sendEvent(responder, "message_delta",
              Json::object({{"delta", Json::object({{"stop_reason", turn.call ? "tool_use" : "end_turn"}})},
                            {"usage", Json::object({{"output_tokens", MockModel::outputTokens}})}}));
    sendEvent(responder, "message_stop", Json::object());
}

void speakOpenAi(localserver::Responder& responder, const Turn& turn) {
    Json item = Json::object({{"id", "item_" + turn.id}});
    if (!turn.call) {
        item.set("type", "message").set("role", "assistant");
        item.set("content", Json::array({Json::object({{"type", "output_text"}, {"text", turn.text}})}));
    } else {
        item.set("call_id", "call_" + turn.id).set("name", turn.call->name);
        turn.call->input.isString()
            ? item.set("type", "custom_tool_call").set("input", turn.call->input)
            : item.set("type", "function_call").set("arguments", turn.call->input.dump());
    }
    Json response = Json::object({{"id", "resp_" + turn.id}});
    sendEvent(responder, "response.created", Json::object({{"response", response}}));
    sendEvent(responder, "response.output_item.done", Json::object({{"item", item}}));
    response.set("usage", Json::object({{"input_tokens", MockModel::inputTokens},
                                        {"input_tokens_details",
                                         Json::object({{"cached_tokens", MockModel::cachedTokens}})},
                                        {"output_tokens", MockModel::outputTokens},
                                        {"total_tokens", MockModel::inputTokens + MockModel::outputTokens}}));
    sendEvent(responder, "response.completed", Json::object({{"response", response}}));
}

std::string geminiReply(const Turn& turn) {
    const Json part =
        turn.call ? Json::object({{"functionCall",
                                   Json::object({{"name", turn.call->name}, {"args", turn.call->input}})}})
                  : Json::object({{"text", turn.text}});
    const Json content = Json::object({{"role", "model"}, {"parts", Json::array({part})}});
    return Json::object(
               {{"candidates", Json::array({Json::object({{"content", content}, {"finishReason", "STOP"}})})},
                {"usageMetadata", Json::object({{"promptTokenCount", MockModel::inputTokens},
                                                {"cachedContentTokenCount", MockModel::cachedTokens},
                                                {"candidatesTokenCount", MockModel::outputTokens}})}})
        .dump();
}

} // namespace

const std::vector<std::string> MockModel::hosts{host, "api.openai.com", "generativelanguage.googleapis.com"};

fs::path claudeFolder() {
    fs::path folder = fs::path(NODGATE_BUILD_DIR) / "agents/node_modules/.bin";
    if (!fs::exists(folder / "claude")) {
        throw refused("the agents are not in " + folder.string(),
                      "`installers/quickstart.sh test` installs them.");
    }
    return folder;
}

MockModel::MockModel()
    : m_server([this](const auto& request, auto& responder) { play(request, responder); },
               {.tlsHosts = hosts}) {}

void MockModel::script(std::vector<ToolCall> calls) {
    const std::scoped_lock lock(m_mutex);
    m_script = std::move(calls);
}

void MockModel::play(const localserver::Request& request, localserver::Responder& responder) const {
    const std::string path = split(request.target, '?').front();
    const bool anthropic = path == "/v1/messages";
    const bool openAi = path.ends_with("/responses");
    if (request.method != "POST" || !(anthropic || openAi || path.ends_with(":streamGenerateContent"))) {
        responder.reply(request.header("Upgrade").empty() ? 404 : 426, "{}",
                        {{"Content-Type", "application/json"}});
        return;
    }
    Conversation conversation;
    {
        const std::scoped_lock lock(m_mutex);
        conversation.toDo = m_script;
    }
    const Json body = Json::parse(request.body);
    conversation.read(body);
    responder.beginStream(200, {{"Content-Type", "text/event-stream"}});
    if (anthropic) {
        speakAnthropic(responder, conversation.next(), body["model"]);
    } else if (openAi) {
        speakOpenAi(responder, conversation.next());
    } else {
        responder.chunk("data: " + geminiReply(conversation.next()) + "\n\n");
    }
}

bool MockModel::hasRead(std::string_view text) const {
    return std::ranges::any_of(m_server.requests(), [text](const localserver::Request& request) {
        return request.body.find(text) != std::string::npos;
    });
}

} // namespace nodgate::test
