#include "core/drafting/folders.h"

#include "core/policy/path_readings.h"

#include <algorithm>
#include <span>

namespace nodgate::drafting {
namespace {

/// `paths` are sorted, and begin with `folder`, which ends in a slash.
void addPatterns(const std::string& folder, std::span<const std::string> paths,
                 const std::set<std::string>& refused, std::vector<std::string>& patterns) {
    std::vector<std::span<const std::string>> entries;
    for (auto rest = paths; !rest.empty(); rest = rest.subspan(entries.back().size())) {
        const std::size_t slash = rest.front().find('/', folder.size());
        const std::string below = rest.front().substr(0, slash + 1);
        const auto end =
            slash == std::string::npos
                ? rest.begin() + 1
                : std::ranges::find_if(rest, [&](auto& path) { return !path.starts_with(below); });
        entries.emplace_back(rest.begin(), end);
    }
    if (entries.size() > mostExactEntries) {
        const bool flat = std::ranges::all_of(paths, [&folder](const std::string& path) {
            return path.find_first_of("/%", folder.size()) == std::string::npos;
        });
        const std::string pattern = folder + (flat ? "*" : "*/**");
        if (std::ranges::none_of(
                refused, [&](auto& path) { return policy::PathReadings(path).anyMatches({pattern}); })) {
            patterns.push_back(pattern);
            return;
        }
    }
    for (const auto& entry : entries) {
        if (const std::size_t slash = entry.front().find('/', folder.size()); slash == std::string::npos) {
            patterns.push_back(entry.front());
        } else {
            addPatterns(entry.front().substr(0, slash + 1), entry, refused, patterns);
        }
    }
}

} // namespace

std::vector<std::string> patternsFor(const std::set<std::string>& paths,
                                     const std::set<std::string>& refused) {
    std::vector<std::string> patterns;
    addPatterns("/", std::vector(paths.begin(), paths.end()), refused, patterns);
    return patterns;
}

} // namespace nodgate::drafting
