#pragma once

#include "core/inspect/inspect.h"

#include <map>

namespace nodgate::inspect {

struct Field;

/// Catches a secret that leaves in pieces, over consecutive requests, frames or tool calls. Keep
/// one for a run. It remembers the ends of recent values, in bounded memory, and is for one thread.
///
/// Each call reports only what its piece completes, so use it beside the scan of the piece itself.
/// A piece that completes a secret is not remembered: sending it again is caught again.
class Trail {
public:
    std::vector<Finding> addRequest(const HttpRequest& request, const Options& options = {});
    /// `channel` names the stream that the piece belongs to, such as a WebSocket's URL or a tool.
    std::vector<Finding> addText(std::string_view channel, std::string_view text,
                                 const Options& options = {});
    std::vector<Finding> addJson(std::string_view channel, const Json& value, const Options& options = {});

private:
    struct Tail {
        std::string text;
        std::uint64_t used = 0;
        /// The last search of it and a piece, if that had no hit, and how many values were known then.
        std::string cleared;
        std::size_t knownThen = 0;
    };

    std::vector<Finding> add(std::string_view channel, const std::vector<Field>& fields, const Known* known);
    void remember(const std::string& key, std::string_view piece);

    std::map<std::string, Tail> m_tails;
    std::uint64_t m_clock = 0;
};

} // namespace nodgate::inspect
