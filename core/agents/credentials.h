#pragma once

#include "core/base/json.h"

#include <map>

namespace nodgate::agents {

/// A secret that an agent logs in with, and where alone its value may go.
struct Credential {
    std::string env;
    std::vector<std::string> hosts;
    std::vector<std::string> headers; ///< In lower case.
};

/// How an OAuth login is renewed. Members of the file are named by dotted paths.
struct Refresh {
    std::string url; ///< Empty for a login that never expires.
    std::string token;
    std::string expires; ///< Milliseconds since 1970. Without it, the access token's own `exp` counts.
    std::string idToken;
    std::string stamp; ///< The time of the last refresh.
    bool form = false; ///< The request is a form, and not JSON.
    std::string clientId;
    std::string clientSecretAfter; ///< The text before it, in a script beside the agent's program.
    std::string lock;              ///< The folder that the agent itself makes while it refreshes.
};

/// A login that the user's own agent keeps in a file. Its `env` is its name.
struct Login : Credential {
    std::vector<std::string> unless; ///< Names that take precedence over it.
    std::vector<std::string> files;  ///< The first counts whose leading $VARIABLE is set.
    std::string token;               ///< A dotted path, or a variable.
    bool variables = false;          ///< The file has lines of NAME=value, and is not JSON.
    std::vector<std::string> paths;  ///< What is allowed at its hosts; with none, everything.
    /// The stand-in's path below the run's home. With none, the placeholder is in the variable `env`.
    std::string standIn;
    std::vector<std::string> keep;   ///< Members that are no secret, which the stand-in gets as they are.
    std::vector<std::string> claims; ///< The same, of the ID token.
    std::vector<std::string> closed; ///< Further URLs that hand out credentials.
    std::vector<std::string> copies; ///< Further members of the stand-in that get the placeholder.
    std::map<std::string, std::string> answers; ///< By URL, the JSON that the gate answers with itself.
    std::map<std::string, std::string> environment;
    std::vector<std::string> inherit; ///< Variables that go with it, taken from the user's.
    Refresh refresh;

    Json toJson() const;
    static Login fromJson(const Json& json);
};

} // namespace nodgate::agents
