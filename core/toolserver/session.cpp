#include "core/toolserver/session.h"

#include "core/base/text.h"
#include "core/toolserver/wire.h"

#include <algorithm>
#include <array>

namespace nodgate::toolserver {
namespace {

/// Newest first.
constexpr std::array protocolVersions{"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};

// JSON-RPC's codes.
constexpr int parseError = -32700;
constexpr int invalidRequest = -32600;
constexpr int methodNotFound = -32601;
constexpr int invalidParams = -32602;
constexpr int internalError = -32603;

std::string lineOf(const Json& id, const char* key, const Json& value) {
    return Json::object({{"jsonrpc", "2.0"}, {"id", id}, {key, value}}).dump() + "\n";
}

Step replying(const Json& id, const Json& result) {
    return {Step::Kind::Reply, lineOf(id, "result", result)};
}

Step faulting(const Json& id, int code, const std::string& message) {
    return {Step::Kind::Reply, lineOf(id, "error", Json::object({{"code", code}, {"message", message}}))};
}

Json greetingFor(const Catalog& catalog, const std::string& wanted) {
    const bool known = std::ranges::count(protocolVersions, wanted) > 0;
    return Json::object({{"protocolVersion", known ? wanted : protocolVersions.front()},
                         {"capabilities", Json::object({{"tools", Json::object()}})},
                         {"serverInfo", Json::object({{"name", serverName}, {"version", NODGATE_VERSION}})},
                         {"instructions", catalog.instructions}});
}

Step calling(const Catalog& catalog, const Json& id, const Json& params) {
    const auto tool = std::ranges::find(catalog.tools, params["name"].str(), &Tool::name);
    if (tool == catalog.tools.end()) {
        std::vector<std::string> names(catalog.tools.size());
        std::ranges::transform(catalog.tools, names.begin(), &Tool::name);
        return faulting(id, invalidParams,
                        "There is no tool \"" + revealed(elided(params["name"].str(), 64)) +
                            "\". The tools are " + join(names, ", ") + ".");
    }
    try {
        return {
            .kind = Step::Kind::Call, .id = id, .tool = &*tool, .arguments = tool->read(params["arguments"])};
    } catch (const Error& error) {
        return {Step::Kind::Reply, failureLine(id, error)};
    }
}

Step answering(const Catalog& catalog, const Json& id, const std::string& method, const Json& params) {
    if (method == "initialize") {
        return replying(id, greetingFor(catalog, params["protocolVersion"].str()));
    }
    if (method == "ping") {
        return replying(id, Json::object());
    }
    if (method == "tools/list") {
        Json::Array tools(catalog.tools.size());
        std::ranges::transform(catalog.tools, tools.begin(), &Tool::toJson);
        return replying(id, Json::object({{"tools", tools}}));
    }
    return method == "tools/call" ? calling(catalog, id, params)
                                  : faulting(id, methodNotFound, "This server offers only tools.");
}

/// The id of a request whose params cannot be read. Without it, a client waits for its reply for good.
Json idAroundParams(std::string_view line) {
    const std::size_t open = line.find('{', line.find('{') + 1);
    const std::size_t close = line.rfind('}', line.rfind('}') - 1);
    if (open >= close || close == std::string_view::npos) {
        return {};
    }
    try {
        const Json outer = Json::parse(std::string(line.substr(0, open + 1)).append(line.substr(close)));
        return outer.has("method") && isId(outer["id"]) ? outer["id"] : Json();
    } catch (const Error&) {
        return {};
    }
}

} // namespace

bool isId(const Json& id) {
    return id.isString() || id.isInt();
}

Step interpret(const Catalog& catalog, std::string_view line) {
    if (line.size() > maxLineBytes) {
        return faulting(idAroundParams(line), invalidRequest,
                        "The message is past the limit of " + std::to_string(maxLineBytes) + " bytes.");
    }
    line = trimmed(line.substr(line.starts_with("\xEF\xBB\xBF") ? 3 : 0));
    if (line.empty()) {
        return {};
    }
    Json message;
    try {
        message = Json::parse(line);
    } catch (const Error& error) {
        return faulting(idAroundParams(line), parseError, error.what());
    }
    const Json& id = message["id"];
    const std::string& method = message["method"].str();
    if (!message.has("method") && (message.has("result") || message.has("error"))) {
        return {};
    }
    if (!method.empty() && !message.has("id")) {
        return method == "notifications/cancelled"
                   ? Step{.kind = Step::Kind::Cancel, .id = message["params"]["requestId"]}
                   : Step{};
    }
    return method.empty() || !isId(id)
               ? faulting(isId(id) ? id : Json(), invalidRequest,
                          "Send one object a line, with a method, and a string or an integer as its id.")
               : answering(catalog, id, method, message["params"]);
}

std::string resultLine(const Json& id, const Json& result, bool failed) {
    return lineOf(
        id, "result",
        Json::object({{"content", Json::array({Json::object({{"type", "text"}, {"text", result.dump()}})})},
                      {"structuredContent", result},
                      {"isError", failed}}));
}

std::string failureLine(const Json& id, const Error& error) {
    return resultLine(id,
                      Json::object({{"error", error.what()},
                                    {"remedy", error.remedy()},
                                    {"status", static_cast<int>(error.kind())}}),
                      true);
}

std::string faultLine(const Json& id, const std::string& message) {
    return faulting(id, internalError, message).reply;
}

void Lines::feed(std::string_view bytes) {
    m_buffer.erase(0, std::exchange(m_start, 0));
    while (!bytes.empty()) {
        const std::size_t end = std::min(bytes.find('\n'), bytes.size());
        m_buffer.append(bytes.substr(0, end));
        m_lastLength += end;
        if (m_lastLength > maxLineBytes) {
            constexpr std::size_t keptEnd = 256; // The SDKs write the id last.
            const std::size_t excess = m_lastLength - (maxLineBytes + 1);
            m_buffer.erase(m_buffer.size() - keptEnd - excess, excess);
            m_lastLength -= excess;
        }
        if (end == bytes.size()) {
            return;
        }
        m_buffer += '\n';
        m_lastLength = 0;
        bytes.remove_prefix(end + 1);
    }
}

std::optional<std::string> Lines::next() {
    if (m_buffer.size() - m_start == m_lastLength) {
        return std::nullopt;
    }
    const std::size_t end = m_buffer.find('\n', m_start);
    const std::size_t start = std::exchange(m_start, end + 1);
    return m_buffer.substr(start, end - start);
}

} // namespace nodgate::toolserver
