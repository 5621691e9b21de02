#pragma once

#include "core/base/files.h"
#include "core/base/json.h"

/// The settings of a run's workspace as users write them. Each reader throws a bad-input Error.
namespace nodgate::supervisor {

/// "3000" or "8080:3000", as host and inner port. Host port 0 asks for a free one.
std::pair<std::uint16_t, std::uint16_t> parsePublishedPort(std::string_view text);
/// "512m", "2G" or "1.5GiB", in bytes.
std::int64_t parseMemory(std::string_view text);
double parseCpus(std::string_view text);
/// A known cache's name, such as "npm", or "~/PATH"; gives its path below the agent's home.
std::string parseCache(std::string_view text);

/// What the user's repositories.yaml says for the repository that holds `source`, with the names of
/// run.start's params. Empty where the file or the entry is missing.
Json repositorySettings(const fs::path& file, const fs::path& source, const fs::path& home);

} // namespace nodgate::supervisor
