#pragma once

#include "core/model/action.h"

#include <optional>

// Reads what an agent hands to its hook, and words the answer. A `format` is the `hooks` section of the
// agent's profile (docs/hooks.md), with its name as `agent`.
namespace nodgate::hooks {

struct ToolCall {
    /// A CommandLine, a FileEdit, McpMessages with one call, or Unparsed. Nothing for a tool that passes.
    std::optional<Action> action;
    std::string cwd;
    std::string id; ///< The agent's own for this call; empty where it gives none.
};

/// `roots` are the repositories, as the agent sees them. Throws a bad-input Error where `text` is not
/// JSON or names no tool.
ToolCall readToolCall(const Json& format, const std::vector<std::string>& roots, std::string_view text);

/// What the hook program ends with. It prints `text` to stdout for status 0, and else to stderr.
struct Reply {
    int status = 0;
    std::string text;
};

/// `approved` says that the user has answered, so the agent need not ask again.
Reply allowing(const Json& format, bool approved);
Reply denying(const Json& format, std::string_view reason);

} // namespace nodgate::hooks
