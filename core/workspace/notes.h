#pragma once

#include <map>
#include <string>
#include <vector>

namespace nodgate::workspace {

/// "a, b, c and 4 more", safe to show.
std::string namePaths(const std::vector<std::string>& paths);

/// Gathers the paths that a snapshot lacks into one warning for each reason.
class LeftOut {
public:
    void add(const std::string& path, const std::string& reason) { m_paths[reason].push_back(path); }
    std::vector<std::string> warnings() const;

private:
    std::map<std::string, std::vector<std::string>> m_paths;
};

} // namespace nodgate::workspace
