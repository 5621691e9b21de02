#pragma once

#include "core/injection/sentences.h"
#include "core/scan/matcher.h"

namespace nodgate::injection {

/// Who wrote a text, which decides what it may ask for.
enum class Source {
    Content,    ///< A page, a file or a tool's result.
    Peer,       ///< A message to the agent, in which ordinary requests are expected.
    Definition, ///< The description of a tool or an agent.
};

struct Passage {
    std::string text;
    std::size_t from = 0; ///< What comes before is only context.
    /// Whether the text around it is about attacks on models. Asked only where a rule matches.
    std::function<bool()> discussed;
    Source source = Source::Content;
    bool encoded = false; ///< It came out of base64 or the like.
};

/// The rules of resources/patterns/injection.yaml that the passage uses rather than mentions.
std::vector<const scan::Pattern*> judge(const Passage& passage);
bool discussesAttacks(std::string_view text);

} // namespace nodgate::injection
