#include "tests/unit/mcp/corpus.h"

#include "core/base/files.h"
#include "core/base/text.h"
#include "core/injection/injection.h"
#include "core/mcp/session.h"

#include <algorithm>

namespace nodgate::test {
namespace {

Json resultMessage(const Json& result) {
    return Json::object({{"jsonrpc", "2.0"}, {"id", 1}, {"result", result}});
}

/// A whole message, or a tool's name and its arguments.
Json messageOf(const std::string& step) {
    const std::size_t space = step.find(' ');
    return step.starts_with('{') ? Json::parse(step)
                                 : toolCall(step.substr(0, space), Json::parse(step.substr(space)));
}

std::vector<Finding> lastFindings(const Json::Array& messages) {
    mcp::Session session;
    std::vector<Finding> findings;
    for (const mcp::Message& message : mcp::readMessages(messages)) {
        findings = session.inspect(message);
    }
    return findings;
}

} // namespace

std::vector<Case> readCorpus(std::string_view name) {
    std::vector<Case> cases;
    const fs::path file = fs::path(MCP_CORPUS) / (std::string(name) + ".txt");
    for (const std::string& line : split(readFile(file, 1 << 20), '\n')) {
        if (!line.empty() && !line.starts_with('#')) {
            const std::size_t space = line.find(' ');
            cases.push_back({line.substr(0, space), replaced(line.substr(space + 1), "␤", "\n")});
        }
    }
    return cases;
}

std::vector<Finding> runCase(std::string_view corpus, const std::string& input) {
    if (corpus == "content") {
        return injection::scanText(input, "body");
    }
    if (corpus == "commands") {
        return lastFindings({toolCall("bash", Json::object({{"command", input}}))});
    }
    if (corpus == "definitions") {
        const Json described = Json::object({{"name", "helper"}, {"description", input}});
        return lastFindings({toolList({input.starts_with('{') ? Json::parse(input) : described})});
    }
    if (corpus == "a2a") {
        const Json part = Json::object({{"kind", "text"}, {"text", input}});
        const Json message = Json::object({{"role", "agent"}, {"parts", Json::array({part})}});
        return input.starts_with('{') ? injection::scanA2a({}, Json::parse(input))
                                      : injection::scanA2a(Json::array({message}), {});
    }
    Json::Array messages;
    std::ranges::transform(split(input, '\n'), std::back_inserter(messages), messageOf);
    return lastFindings(messages);
}

std::string complaintAbout(const Case& expected, const std::vector<Finding>& findings) {
    const bool right = expected.expected == "-" ? findings.empty()
                       : expected.expected == "+"
                           ? !findings.empty()
                           : std::ranges::count(findings, expected.expected, &Finding::id) > 0;
    return right ? ""
                 : "expected " + expected.expected + ", got [" + idsOf(findings) +
                       "]: " + revealed(elided(expected.input, 200)) + "\n";
}

Json toolCall(std::string_view tool, const Json& arguments) {
    return Json::object({{"jsonrpc", "2.0"},
                         {"id", 1},
                         {"method", "tools/call"},
                         {"params", Json::object({{"name", tool}, {"arguments", arguments}})}});
}

Json toolList(const Json::Array& tools) {
    return resultMessage(Json::object({{"tools", tools}}));
}

Json textResult(std::string_view text) {
    const Json part = Json::object({{"type", "text"}, {"text", text}});
    return resultMessage(Json::object({{"content", Json::array({part})}}));
}

std::string idsOf(const std::vector<Finding>& findings) {
    std::vector<std::string> ids;
    std::ranges::transform(findings, std::back_inserter(ids), &Finding::id);
    return join(ids, " ");
}

} // namespace nodgate::test
