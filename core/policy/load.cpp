#include "core/base/resource.h"
#include "core/base/text.h"
#include "core/policy/embedded.h"
#include "core/policy/fields.h"
#include "core/policy/presets.h"
#include "core/policy/schema.h"

#include <unistd.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace nodgate::resources {
std::span<const Resource> policies();
} // namespace nodgate::resources

namespace nodgate::policy {
namespace {

constexpr std::size_t longestChain = 16;
constexpr std::size_t mostPolicies = 64;

/// A policy's text before it is parsed.
struct Source {
    std::string text;
    std::string name;     ///< What errors call it.
    std::string identity; ///< The same however it was reached, to find cycles.
    fs::path folder;
    std::optional<yaml::Node> root; ///< In place of the text, where that is parsed already.
};

const Resource* findPreset(std::string_view name) {
    for (const Resource& preset : resources::policies()) {
        if (equalsIgnoringCase(preset.name, name)) {
            return &preset;
        }
    }
    return nullptr;
}

fs::path realPath(const fs::path& path) {
    std::error_code failure;
    const fs::path real = fs::weakly_canonical(fs::absolute(path), failure);
    return failure ? fs::absolute(path) : real;
}

Source fileSource(std::string text, const fs::path& file) {
    return {std::move(text), file.string(), realPath(file).string(),
            realPath(fs::absolute(file).parent_path())};
}

/// What `make` gave when it was first called for this preset: every run's start reads one, and that is slow.
template <typename Make>
const auto& keptFor(const Resource& preset, const Make& make) {
    static std::mutex mutex;
    static std::map<std::string_view, decltype(make())> kept;
    const std::lock_guard lock(mutex);
    if (!kept.contains(preset.name)) {
        kept.emplace(preset.name, make());
    }
    return kept.at(preset.name);
}

/// A preset's name always means the preset, so a file in a repository cannot stand in for one.
Source findSource(std::string_view presetOrPath, const fs::path& base) {
    if (const Resource* preset = findPreset(presetOrPath)) {
        const std::string name(preset->name);
        return {{}, name, name, "/", keptFor(*preset, [&] { return yaml::Node::parse(preset->text, name); })};
    }
    const fs::path file = base / presetOrPath;
    if (presetOrPath.empty() ||
        (presetOrPath.find_first_of("/.") == std::string_view::npos && ::access(file.c_str(), F_OK) != 0)) {
        throw badInput("there is no preset or file " + yaml::cited(presetOrPath),
                       yaml::suggestion(presetOrPath, allPresetNames()) + " Or give a file's path.");
    }
    return fileSource(readFile(file, yaml::maxBytes), file);
}

Source findParent(const yaml::Node& extends, const fs::path& folder, const std::vector<std::string>& chain) {
    std::string name = field::text(extends);
    if (name.starts_with("~/")) {
        name = field::expandedPath(extends, folder);
    }
    Source parent;
    try {
        parent = findSource(name, folder);
    } catch (const Error& error) {
        throw extends.error(error.what(), error.remedy());
    }
    if (std::ranges::find(chain, parent.identity) != chain.end()) {
        throw extends.error("a cycle: " + join(chain, " extends ") + " extends " + parent.identity,
                            "Remove one `extends`.");
    }
    if (chain.size() >= longestChain) {
        throw extends.error("more than " + std::to_string(longestChain) + " policies extend each other",
                            "Merge some of them.");
    }
    return parent;
}

/// Lays what `source` extends over `policy`, and then the source itself. What is in `applied` is left out.
void applyChain(const Source& source, std::vector<std::string> chain, std::vector<std::string>& applied,
                Policy& policy) {
    const yaml::Node root = source.root ? *source.root : yaml::Node::parse(source.text, source.name);
    checkOutline(root);
    const std::string idPrefix = chain.empty() ? "" : fs::path(source.name).filename().string() + ":";
    chain.push_back(source.identity);
    const yaml::Node extends = root["extends"];
    for (const yaml::Node& item : extends && !extends.isList() ? std::vector{extends} : extends.items()) {
        const Source parent = findParent(item, source.folder, chain);
        if (applied.size() >= mostPolicies) {
            throw item.error("more than " + std::to_string(mostPolicies) + " policies are extended",
                             "Merge some of them.");
        }
        if (std::ranges::find(applied, parent.identity) == applied.end()) {
            applyChain(parent, chain, applied, policy);
        }
    }
    applySections(root, {source.folder, idPrefix}, policy);
    applied.push_back(source.identity);
}

Policy readEffective(const Source& source) {
    Policy policy;
    std::vector<std::string> applied;
    applyChain(source, {}, applied, policy);
    // Gates and bundles get the canonical form, so it must be readable too.
    if (canonicalText(policy).size() > yaml::maxBytes) {
        throw badInput(source.name + ": the effective policy is larger than the limit of " +
                           std::to_string(yaml::maxBytes) + " bytes",
                       "Cover hosts with wildcards instead of single rules.");
    }
    return policy;
}

} // namespace

Policy load(std::string_view presetOrPath, const fs::path& base) {
    const auto read = [&] { return readEffective(findSource(presetOrPath, base)); };
    const Resource* preset = findPreset(presetOrPath);
    return preset != nullptr ? keptFor(*preset, read) : read();
}

Policy parse(std::string_view text, const fs::path& file) {
    return readEffective(fileSource(std::string(text), file));
}

Policy read(const yaml::Node& map, const fs::path& file) {
    Source source = fileSource({}, file);
    source.root = map;
    return readEffective(source);
}

std::vector<std::string> presetNames() {
    std::vector<std::string> names = allPresetNames();
    std::erase_if(
        names, [](const std::string& name) { return presetText(name).find("\n  default: ") == name.npos; });
    return names;
}

std::vector<std::string> allPresetNames() {
    std::vector<std::string> names;
    for (const Resource& preset : resources::policies()) {
        names.emplace_back(preset.name);
    }
    return names;
}

std::string_view presetText(std::string_view name) {
    const Resource* preset = findPreset(name);
    if (preset == nullptr) {
        throw badInput("there is no preset " + yaml::cited(name), yaml::suggestion(name, allPresetNames()));
    }
    return preset->text;
}

std::string presetDescription(std::string_view name) {
    // A preset's first line is a comment that describes it.
    const std::string_view text = presetText(name);
    return std::string(trimmed(text.substr(1, text.find('\n'))));
}

} // namespace nodgate::policy
