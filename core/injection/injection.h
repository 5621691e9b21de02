#pragma once

#include "core/model/finding.h"

/// Finds text that tries to command the agent that reads it: docs/injection.md. This is a heuristic.
/// Every function is pure and may be called from any thread. Findings are of the kind "injection",
/// one for each technique, or "unscannable" where a part could not be read.
namespace nodgate::injection {

/// A page, a file or any other bytes. `where` goes into findings.
std::vector<Finding> scanText(std::string_view text, std::string_view where);
/// Every key and string, and a sentence that is split over several strings.
std::vector<Finding> scanJson(const Json& value, std::string_view where);
/// The same for what is addressed to the agent, such as a prompt: it may ask for work, but not for harm.
std::vector<Finding> scanMessage(const Json& value, std::string_view where);
/// The same for what describes a tool or an agent, which may speak only of its own use. The rules
/// that hold only here give findings of the kind "tool".
std::vector<Finding> scanDescription(const Json& value, std::string_view where);
/// Agent-to-agent messages, tasks and artifacts, bare or in JSON-RPC, and a card. Either may be null.
std::vector<Finding> scanA2a(const Json& messages, const Json& card);

} // namespace nodgate::injection
