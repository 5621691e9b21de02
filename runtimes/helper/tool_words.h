#pragma once

#include "core/base/json.h"

#include <functional>
#include <optional>

// The words of `nodgate mcp call`.

namespace nodgate::helper {

/// Takes `--NAME VALUE` or `--NAME=VALUE` out of the words.
std::optional<std::string> takeOption(std::vector<std::string>& words, const std::string& name);

using FileReader = std::function<std::string(const std::string& file)>;

/// Reads words of the forms NAME=VALUE and NAME@FILE. Throws a bad-input Error.
Json argumentsIn(const std::vector<std::string>& words, const FileReader& contentOf);

/// What a path such as messages.0.text names. Throws where the result has no such part.
std::string partOf(const Json& result, const std::string& path);

/// A message is given once, so those after the one that is printed must stay in the mailbox.
void limitToPrinted(std::vector<std::string>& words, const std::string& path);

} // namespace nodgate::helper
