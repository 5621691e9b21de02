#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace nodgate::ssh {

/// [USER@]HOST[:PORT]. What is left out is for the user's ssh_config to say.
struct Destination {
    std::string user;
    std::string host; ///< An IPv6 address has no brackets here.
    std::string port;

    /// Throws a bad-input Error. No part can be an option of ssh, or mean anything to the shell that
    /// ProxyCommand and `Match exec` put it in.
    static Destination parse(std::string_view place);
    /// How ssh's command line names it.
    std::vector<std::string> words() const;
};

} // namespace nodgate::ssh
