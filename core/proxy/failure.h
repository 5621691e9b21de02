#pragma once

#include "core/base/json.h"

namespace nodgate::proxy {

/// Why the gate answers a request itself. Thrown while a request is read.
struct Failure {
    int status;
    std::string rule; ///< Empty where the fault is the upstream's.
    std::string reason;
    std::string advice; ///< The user's note for a 403; else the remedy.
};

/// What a reply must respect about the request that it answers.
struct Manner {
    bool http11 = true;
    bool keepAlive = false;
    bool headOnly = false;
};

/// A whole reply, with a JSON body that an agent can act on.
std::string replyFor(const Failure& failure, const Manner& manner);
std::string jsonReply(int status, const std::string& json, const Manner& manner);
/// Ends a reply's head, saying whether the connection goes on.
void endReplyHead(std::string& out, const Manner& manner);

} // namespace nodgate::proxy
