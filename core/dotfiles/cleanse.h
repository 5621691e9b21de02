#pragma once

#include "core/base/json.h"
#include "core/inspect/known.h"

namespace nodgate::dotfiles {

/// `settings` without the keys that `drop` matches and without credentials. The keys that held
/// one are added to `removed`.
Json cleansed(const Json& settings, const std::vector<std::string>& drop, const inspect::Known& known,
              std::vector<std::string>& removed);

} // namespace nodgate::dotfiles
