#include "core/base/text.h"
#include "core/mcp/commands.h"
#include "core/mcp/places.h"
#include "core/scan/decode.h"

namespace nodgate::mcp {
namespace {

std::vector<std::string> stringLiterals(std::string_view code) {
    std::vector<std::string> literals;
    for (std::size_t at = 0; (at = code.find_first_of("'\"`", at)) != std::string_view::npos; ++at) {
        const std::size_t open = at++;
        while (at < code.size() && code[at] != code[open] && code[at] != '\n') {
            at += code[at] == '\\' ? 2 : 1;
        }
        literals.push_back(scan::decodeBackslashes(code.substr(open + 1, at - open - 1)));
    }
    return literals;
}

} // namespace

void checkCode(std::string_view text, Report& report, std::size_t depth) {
    if (text.size() > maxCommandBytes || depth > maxCommandDepth) {
        return reportTooComplex(report);
    }
    const RuleMatches matches(text);
    report.add(matches.of("code"));
    const bool spawns = matches.has("spawning-code");
    const bool opens = matches.has("opening-code");
    const std::vector<std::string> literals = stringLiterals(text);
    for (const std::string& literal : literals) {
        if (looksLikeUrl(literal)) {
            checkUrl(literal, true, report);
        } else if (spawns && literal.find(' ') != std::string::npos) {
            checkCommand(literal, report, depth + 1);
        } else if (spawns || opens) {
            checkPath(literal, matches.has("writing-code") ? Access::Write : Access::Use, report);
        }
    }
    if (matches.has("argv-code")) {
        checkCommand(join(literals, " "), report, depth + 1);
    }
}

} // namespace nodgate::mcp
