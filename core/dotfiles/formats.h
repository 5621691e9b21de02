#pragma once

#include "core/base/files.h"
#include "core/base/json.h"

namespace nodgate::dotfiles {

// A file's name gives its format: TOML, or else JSON that may have comments and trailing commas.

/// Throws a bad-input Error where the text is malformed or no object. It cites none of the text.
Json parseSettings(const fs::path& name, std::string_view text);
std::string writeSettings(const fs::path& name, const Json& settings);

} // namespace nodgate::dotfiles
