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

/// Scans a response as it arrives, in bounded memory. It is for one thread.
class Stream {
public:
    /// How much of the past is read again with each piece, so that a cut hides nothing.
    static constexpr std::size_t overlap = 8 << 10;

    explicit Stream(std::string where) : m_where(std::move(where)) {}

    /// What is new once `bytes` has arrived; a stream reports each technique once. Call it before
    /// passing the bytes on, and the piece that completes an attack can be withheld.
    std::vector<Finding> feed(std::string_view bytes);
    /// Ends the stream. Reports what the text so far could still have explained.
    std::vector<Finding> finish();

private:
    std::vector<Finding> scanTail(bool last);

    std::string m_where;
    std::string m_tail;
    bool m_cut = false; ///< Whether the tail has lost its beginning.
    std::vector<std::string> m_reported;
};

} // namespace nodgate::injection
