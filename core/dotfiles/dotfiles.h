#pragma once

#include "core/agents/profile.h"

namespace nodgate::dotfiles {

struct Gathered {
    std::map<std::string, std::string> files; ///< By path below the agent's home.
    std::vector<std::string> warnings;        ///< What was left out.
};

/// Reads the user's settings and instructions for an agent, without whatever may be a credential.
/// `secrets` are values that are known to be. A file that cannot be read is left out, with a warning.
Gathered gather(const agents::UserFiles& wanted, const std::map<std::string, std::string>& environment,
                const std::vector<std::string>& secrets);

/// The settings file `name`, with the keys of `required` laid over those of `own`. Any other file is
/// `required`.
std::string merged(const fs::path& name, std::string_view own, std::string_view required);

} // namespace nodgate::dotfiles
