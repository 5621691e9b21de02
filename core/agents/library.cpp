// Finding profiles, and following `extends`.

#include "core/agents/sections.h"
#include "core/base/resource.h"
#include "core/base/text.h"
#include "core/yaml/version.h"

#include <algorithm>
#include <set>

namespace nodgate::resources {
std::span<const Resource> agents();
}

namespace nodgate::agents {
namespace {

constexpr std::size_t longestProfileChain = 16;

/// A profile's text before it is parsed.
struct Document {
    std::string name;
    fs::path file;
    std::string text;
};

bool hasYamlEnding(const fs::path& file) {
    const std::string ending = toLower(file.extension().native());
    return ending == ".yaml" || ending == ".yml";
}

std::map<std::string, fs::path> filesIn(const fs::path& folder) {
    std::map<std::string, fs::path> files;
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        // Editors keep their locks and backups in hidden files.
        if (hasYamlEnding(entry.path()) && !entry.path().filename().native().starts_with('.')) {
            fs::path& file = files[toLower(entry.path().stem().native())];
            file = file.empty() ? entry.path() : std::min(file, entry.path());
        }
    }
    return files;
}

Document documentAt(const fs::path& file) {
    return {toLower(file.stem().native()), fs::absolute(file).lexically_normal(),
            readFile(file, yaml::maxBytes)};
}

/// A file that extends its own name, `from`, means the built-in profile.
Document documentNamed(std::string_view name, const fs::path& folder, const fs::path& from = {}) {
    const auto files = filesIn(folder);
    std::error_code ignored;
    if (const auto own = files.find(toLower(name));
        own != files.end() && !fs::equivalent(own->second, from, ignored)) {
        return documentAt(own->second);
    }
    for (const Resource& resource : resources::agents()) {
        if (equalsIgnoringCase(resource.name, name)) {
            return {std::string(resource.name), {}, std::string(resource.text)};
        }
    }
    throw badInput("there is no agent profile " + yaml::cited(name),
                   yaml::suggestion(name, profileNames(folder)) +
                       " Any other agent runs as a command, after --.");
}

/// A bare name never means a file of the current folder, so a repository cannot stand in for a profile.
Document findDocument(std::string_view nameOrPath, const fs::path& base, const fs::path& folder,
                      const fs::path& from = {}) {
    return nameOrPath.find('/') != std::string_view::npos || hasYamlEnding(nameOrPath)
               ? documentAt(base / nameOrPath)
               : documentNamed(nameOrPath, folder, from);
}

Document parentOf(const Document& child, const yaml::Node& extends, const fs::path& folder) {
    const std::string name(trimmed(extends.string()));
    try {
        return findDocument(name, child.file.parent_path(), folder, child.file);
    } catch (const Error& error) {
        throw extends.error(error.what(), error.remedy());
    }
}

Profile readProfile(const Document& document, const fs::path& folder, std::set<fs::path> seen = {}) {
    const yaml::Node root = yaml::Node::parse(document.text, document.file.empty() ? document.name + ".yaml"
                                                                                   : document.file.string());
    yaml::requireFirstVersion(root);
    Profile profile;
    if (const yaml::Node extends = root["extends"]) {
        if (!seen.insert(fs::weakly_canonical(document.file)).second) {
            throw extends.error("profiles extend each other in a cycle", "Remove one `extends`.");
        }
        if (seen.size() >= longestProfileChain) {
            throw extends.error("more than " + std::to_string(longestProfileChain) +
                                    " profiles extend each other",
                                "Merge some of them.");
        }
        profile = readProfile(parentOf(document, extends, folder), folder, std::move(seen));
    }
    if (profile.name != document.name) {
        profile.title = document.name;
    }
    profile.name = document.name;
    profile.file = document.file;
    applySections(root, profile);
    if (profile.program.empty()) {
        throw root["program"].error("no program is named",
                                    "Add `program: NAME`, or `extends` and a profile.");
    }
    if (profile.install.empty()) {
        profile.install = "Install it, or add its folder to `search` in the profile.";
    }
    return profile;
}

} // namespace

std::vector<std::string> profileNames(const fs::path& folder) {
    std::set<std::string> names;
    for (const Resource& resource : resources::agents()) {
        names.emplace(resource.name);
    }
    for (const auto& [name, file] : filesIn(folder)) {
        names.insert(name);
    }
    return {names.begin(), names.end()};
}

Profile profileNamed(std::string_view name, const fs::path& folder) {
    return readProfile(documentNamed(name, folder), folder);
}

Profile loadProfile(std::string_view nameOrPath, const fs::path& base, const fs::path& folder) {
    return readProfile(findDocument(nameOrPath, base, folder), folder);
}

} // namespace nodgate::agents
