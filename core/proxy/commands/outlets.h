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

/// How the command begins through which this one does its work, such as `git send-pack`; or empty.
std::vector<std::string> delegateOf(const std::vector<std::string>& words);
/// The folder whose settings outletsOf() needs; nothing for a command that has no outlet. `line` is the
/// shell line that has the command, if there is one.
std::optional<std::string> settingsFolder(const std::vector<std::string>& words, const std::string& cwd,
                                          std::string_view line);
/// `settings` has the text of the nearest git configuration as `git`, of its HEAD as `head`, and of .npmrc as
/// `npm`.
std::vector<Outlet> outletsOf(const std::vector<std::string>& words, const Json& settings);

} // namespace nodgate::proxy
