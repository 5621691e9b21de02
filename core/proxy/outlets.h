#pragma once

#include "core/model/action.h"

#include <optional>

// Where a command that pushes or publishes is expected to send. A wrong guess lets nothing unseen
// through: the card names the guess, and any other destination gets a card of its own.

namespace nodgate::proxy {

struct Outlet {
    enum class Kind { Repository, Registry };

    Kind kind;
    Url url;

    /// For a card's `also`.
    std::string sentence() const;
    bool takes(const HttpRequest& request) const;
};

bool isGitPush(const std::vector<std::string>& words);
/// The folder whose settings outletsOf() needs; nothing for a command that has no outlet.
std::optional<std::string> settingsFolder(const std::vector<std::string>& words, const std::string& cwd);
/// `settings` has the text of the nearest git configuration as `git`, and of .npmrc as `npm`.
std::vector<Outlet> outletsOf(const std::vector<std::string>& words, const Json& settings);

} // namespace nodgate::proxy
