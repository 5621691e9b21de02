#pragma once

#include "core/workflow/definition.h"

namespace nodgate::workflow {

/// The node's task, followed by what its agent must know of its inputs, outputs and verdict. The
/// folders are as the agent sees them.
std::string briefing(const Node& node, const fs::path& inputs, const fs::path& outputs);

/// What a node that approves has written.
struct Review {
    enum class Verdict { Approve, Reject, Unclear };

    Verdict verdict = Verdict::Unclear;
    std::string reason; ///< One short line, safe to show.

    /// The first line must be the one word, so that "approve only if ..." approves nothing.
    static Review read(std::string_view bytes);
};

} // namespace nodgate::workflow
