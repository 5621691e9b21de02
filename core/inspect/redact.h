#pragma once

#include "core/inspect/inspect.h"

namespace nodgate::inspect {

struct Redaction {
    std::vector<Finding> redacted;  ///< What was replaced by "[redacted:ID]".
    std::vector<Finding> remaining; ///< What is still there, or could not be read: decide on these.

    bool changed() const { return !redacted.empty(); }
};

/// Takes secrets out of a request to a model's provider, so that the conversation can go on. The
/// same input gives the same output, JSON stays valid, a disguised secret goes with its whole
/// encoded token, and no entropy rule applies.
///
/// Only the body changes. A compressed one that changes is left uncompressed, and Content-Encoding
/// and Content-Length are put right. The headers that carry the agent's own login are not findings.
Redaction redact(HttpRequest& request, const Known* known = nullptr);
/// The same for one message or any other text, which may be JSON.
Redaction redactText(std::string& text, std::string_view where, const Known* known = nullptr);

} // namespace nodgate::inspect
