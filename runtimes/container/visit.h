#pragma once

#include <string>
#include <vector>

/// The engine's arguments for all that the container gateway does in the user's containers. Each throws a
/// bad-input Error for an id, name or path that could pass for an option. None starts or stops a container.
namespace nodgate::runtime {

/// Prints "ID NAME" for each container.
std::vector<std::string> containerListing();
std::vector<std::string> containerInspection(const std::vector<std::string>& namesOrIds);
/// `sinceSeconds` is 0 for no limit.
std::vector<std::string> containerLogs(const std::string& id, long lines, long sinceSeconds);
/// Prints each of the paths that is a symbolic link and what readlink says of it, each ended by NUL, and
/// then "end".
std::vector<std::string> linkProbe(const std::string& id, const std::vector<std::string>& paths);
/// Runs `words` for as long as the engine's standard input stays open. What they start ends with them.
std::vector<std::string> tetheredCommand(const std::string& id, const std::string& workdir,
                                         const std::vector<std::string>& words);

} // namespace nodgate::runtime
