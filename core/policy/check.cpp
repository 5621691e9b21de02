#include "core/policy/check.h"

#include "core/base/text.h"
#include "core/policy/check_fields.h"
#include "core/policy/judgement.h"
#include "core/yaml/yaml.h"

#include <algorithm>

namespace nodgate::policy {
namespace {

constexpr const char* actionExample =
    R"(Write one object a line, like {"kind":"http","method":"GET","url":"https://example.com/"}.)";

std::string httpToken(const std::string& text, const char* what) {
    constexpr std::string_view marks = "!#$%&'*+-.^_`|~0123456789";
    const bool valid = !text.empty() && std::ranges::all_of(text, [marks](char c) {
        return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || marks.find(c) != std::string_view::npos;
    });
    if (!valid) {
        throw badInput(yaml::cited(text) + " is not " + what, "Write one word, with no spaces.");
    }
    return text;
}

std::string optionalText(const Json& action, const std::string& key) {
    return action[key].isNull() ? "" : textMember(action, key);
}

/// A header that is repeated has a list of values.
std::vector<Header> readHeaders(const Json& headers) {
    if (!headers.isNull() && !headers.isObject()) {
        throw badInput("\"headers\" is not an object", R"(Write it like {"Accept":"text/plain"}.)");
    }
    std::vector<Header> all;
    for (const auto& [name, values] : headers.members()) {
        for (const Json& value : values.isArray() ? values.items() : Json::Array{values}) {
            if (!value.isString()) {
                throw badInput("the header " + yaml::cited(name) + " is not a string",
                               "Put its value in quotes.");
            }
            all.push_back({httpToken(name, "a header name"), value.str()});
        }
    }
    return all;
}

/// Refuses the heads that the gate refuses before it decides.
void checkHead(const HttpRequest& request) {
    int framings = 0;
    for (const auto& [name, value] : request.headers) {
        // A shared front end routes by Host, so it could lead past the rules for the URL's host.
        if (equalsIgnoringCase(name, "Host") &&
            Endpoint::parse(trimmed(value), request.url.endpoint.port) != request.url.endpoint) {
            throw badInput("the Host header and the URL name different hosts", "Make them agree.");
        }
        if (value.find_first_of(std::string_view("\r\n\0", 3)) != std::string::npos) {
            throw badInput("the header " + yaml::cited(name) + " holds a line end or a NUL", "Remove it.");
        }
        const bool length = equalsIgnoringCase(name, "Content-Length");
        const bool coding = equalsIgnoringCase(name, "Transfer-Encoding");
        framings += length || coding ? 1 : 0;
        if (framings > 1 || (length && parseInteger(trimmed(value)).value_or(-1) < 0) ||
            (coding && !equalsIgnoringCase(trimmed(value), "chunked"))) {
            throw badInput("the headers frame the body in more than one way, or in an unknown one",
                           "Give one Content-Length, or Transfer-Encoding: chunked.");
        }
    }
}

HttpRequest readRequest(const Json& action, const std::string& method, const std::string& url) {
    HttpRequest request;
    request.method = httpToken(method, "an HTTP method");
    request.url = Url::parse(url);
    request.headers = readHeaders(action["headers"]);
    request.body = bytesMember(action, "body");
    request.program = optionalText(action, "program");
    checkHead(request);
    return request;
}

HttpResponse readResponse(const Json& action) {
    HttpResponse response;
    response.url = Url::parse(textMember(action, "url"));
    response.status = static_cast<int>(std::clamp<std::int64_t>(action["status"].integer(200), 0, 999));
    response.headers = readHeaders(action["headers"]);
    response.body = bytesMember(action, "body");
    return response;
}

/// The handshake and then the messages, as in a live run.
std::vector<Action> readWebSocket(const Json& action) {
    std::string url = textMember(action, "url");
    if (equalsIgnoringCase(url.substr(0, 2), "ws")) {
        url.replace(0, 2, "http");
    }
    HttpRequest handshake = readRequest(action, "GET", url);
    const std::string from = toLower(optionalText(action, "from"));
    if (!from.empty() && from != "client" && from != "server") {
        throw badInput("\"from\" is " + yaml::cited(from), "Write client or server.");
    }
    WebSocketMessages messages{handshake.url, readFrames(listMember(action, "frames")), from == "server",
                               true, handshake.program};
    return {std::move(handshake), std::move(messages)};
}

A2aMessages readA2a(const Json& action) {
    if (!action["card"].isNull() && !action["card"].isObject()) {
        throw badInput("\"card\" is not an object", "Give the agent card as JSON, not as text.");
    }
    const bool cardAlone = action["card"].isObject() && action["messages"].isNull();
    return {cardAlone ? Json::Array() : listMember(action, "messages"), action["card"]};
}

std::vector<std::string> textsMember(const Json& action, const std::string& key) {
    const Json::Array& items = listMember(action, key);
    if (items.empty() || !std::ranges::all_of(items, &Json::isString)) {
        throw badInput("\"" + key + "\" is not a list of strings", "Give at least one, each in quotes.");
    }
    return action[key].toStrings();
}

/// `argv` is one start of a program, as the gate sees it at execve.
std::vector<Action> readCommand(const Json& action) {
    std::vector<Action> actions;
    if (action.has("command") || !action.has("argv")) {
        actions.emplace_back(CommandLine{textMember(action, "command")});
    }
    if (action.has("argv")) {
        const std::vector<std::string> arguments = textsMember(action, "argv");
        const std::string path = optionalText(action, "program");
        actions.emplace_back(ProgramStart{path.empty() ? arguments[0] : path, "", arguments});
    }
    return actions;
}

std::string wordAmong(const Json& action, const std::string& key, const std::vector<std::string>& words) {
    const std::string word = toLower(optionalText(action, key));
    if (!word.empty() && std::ranges::count(words, word) == 0) {
        throw badInput("\"" + key + "\" is " + yaml::cited(word), yaml::suggestion(word, words));
    }
    return word.empty() ? words.front() : word;
}

PeerMessage readPeerMessage(const Json& action) {
    const std::string workflow = optionalText(action, "workflow");
    const bool same = equalsIgnoringCase(workflow, MessageRule::sameWorkflow);
    return {.peer = {.name = optionalText(action, "peer"),
                     .identity = toLower(optionalText(action, "identity")),
                     .tier = wordAmong(action, "tier", {"unverified", "verified", "certified"}),
                     .workflow = workflow,
                     .sameWorkflow = same || action["same_workflow"].boolean()},
            .text = textMember(action, "text"),
            .received = wordAmong(action, "direction", {"send", "receive"}) == "receive"};
}

ContainerCall readContainerCall(const Json& action) {
    const std::vector<std::string> kinds{"list", "inspect", "logs", "exec"};
    const bool implied = action["operation"].isNull() && action.has("argv");
    const std::string kind = implied ? "exec" : wordAmong(action, "operation", kinds);
    if (!implied && optionalText(action, "operation").empty()) {
        throw badInput("the action has neither \"operation\" nor \"argv\"",
                       "Write list, inspect, logs or exec.");
    }
    ContainerCall call{static_cast<ContainerCall::Kind>(std::ranges::find(kinds, kind) - kinds.begin())};
    call.container = kind == "list" ? "" : textMember(action, "container");
    call.arguments = kind == "exec" ? textsMember(action, "argv") : std::vector<std::string>();
    call.workdir = action["workdir"].isNull() ? "/" : textMember(action, "workdir");
    call.links = action["links"];
    if (!call.links.isNull() && !call.links.isObject()) {
        throw badInput("\"links\" is not an object", "Give each link's path with its target.");
    }
    if (action.has("output")) {
        call.output = textMember(action, "output");
    }
    return call;
}

BrowserAction readBrowserAction(const Json& action) {
    const std::vector<std::string> names{BrowserAction::names.begin(), BrowserAction::names.end()};
    if (optionalText(action, "action").empty()) {
        throw badInput("the action has no \"action\"", "Write submit, upload or download.");
    }
    const auto name = std::ranges::find(names, wordAmong(action, "action", names));
    std::string_view url = textMember(action, "url");
    url.remove_prefix(url.starts_with("blob:") ? 5 : 0);
    return {.kind = static_cast<BrowserAction::Kind>(name - names.begin()),
            .host = url.starts_with("data:") || url.starts_with("null/") ? "" : Url::parse(url).endpoint.host,
            .byForm = action["form"].boolean()};
}

Json parseLine(std::string_view line) {
    if (line.size() > longestActionLine) {
        throw badInput("the line is longer than " + std::to_string(longestActionLine) + " bytes",
                       "Shorten its body.");
    }
    if (!trimmed(line).starts_with('{')) {
        throw badInput(trimmed(line).empty() ? "the line is empty" : "the line is not a JSON object");
    }
    return Json::parse(line);
}

std::vector<Action> readActions(const Json& action) {
    const std::string kind = toLower(trimmed(textMember(action, "kind")));
    if (kind == "http") {
        const std::string& method = textMember(action, "method");
        return {readRequest(action, method, textMember(action, "url"))};
    }
    if (kind == "http_response") {
        return {readResponse(action)};
    }
    if (kind == "websocket") {
        return readWebSocket(action);
    }
    if (kind == "mcp") {
        return {McpMessages{optionalText(action, "server"), listMember(action, "messages")}};
    }
    if (kind == "a2a") {
        return {readA2a(action)};
    }
    if (kind == "sql") {
        return {SqlText{textMember(action, "statement")}};
    }
    if (kind == "command") {
        return readCommand(action);
    }
    if (kind == "edit") {
        return {FileEdit{textsMember(action, "paths")}};
    }
    if (kind == "message") {
        return {readPeerMessage(action)};
    }
    if (kind == "container") {
        return {readContainerCall(action)};
    }
    if (kind == "browser") {
        return {readBrowserAction(action)};
    }
    throw badInput("this version does not decide the kind " + yaml::cited(kind),
                   "It decides http, http_response, websocket, mcp, a2a, sql, command, edit, message, "
                   "container and browser.");
}

} // namespace

Decision checkAction(const Policy& policy, std::string_view line, const Context& context) {
    try {
        const std::vector<Action> actions = readActions(parseLine(line));
        Decision decision = decide(policy, context, actions.front());
        for (std::size_t i = 1; i < actions.size(); ++i) {
            combine(decision, decide(policy, context, actions[i]));
        }
        return decision;
    } catch (const Error& error) {
        return {Verdict::Deny, "unparsed",
                std::string(error.what()) + ". " + (error.remedy().empty() ? actionExample : error.remedy())};
    }
}

Json toJson(const Decision& decision) {
    Json findings = Json::array();
    for (const Finding& finding : decision.findings) {
        findings.push(finding.toJson());
    }
    for (const Finding& finding : decision.redactions) {
        findings.push(finding.toJson().set("redacted", true));
    }
    return Json::object({{"verdict", verdictName(decision.verdict)},
                         {"rule", decision.rule},
                         {"reason", decision.reason},
                         {"findings", findings}});
}

} // namespace nodgate::policy
