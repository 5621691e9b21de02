#pragma once

#include "core/policy/decide.h"

namespace nodgate::test {

/// `line` is "METHOD URL", and a body is JSON.
HttpRequest requestFor(const std::string& line, const std::string& body = {});
std::string graphqlBody(const std::string& document);
McpMessages toolCall(const std::string& server, const std::string& name);
bool allows(const policy::Policy& rules, const Action& action);

} // namespace nodgate::test
