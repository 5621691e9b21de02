#include "tests/integration/drafting/verdicts.h"

namespace nodgate::test {

HttpRequest requestFor(const std::string& line, const std::string& body) {
    const std::size_t space = line.find(' ');
    return {line.substr(0, space),
            Url::parse(line.substr(space + 1)),
            {{"Content-Type", "application/json"}},
            body};
}

std::string graphqlBody(const std::string& document) {
    return Json::object({{"query", document}}).dump();
}

McpMessages toolCall(const std::string& server, const std::string& name) {
    const Json params = Json::object({{"name", name}, {"arguments", Json::object({{"word", "private"}})}});
    return {server,
            {Json::object({{"jsonrpc", "2.0"}, {"id", 1}, {"method", "tools/call"}, {"params", params}})}};
}

bool allows(const policy::Policy& rules, const Action& action) {
    return policy::decide(rules, action).verdict == Verdict::Allow;
}

} // namespace nodgate::test
