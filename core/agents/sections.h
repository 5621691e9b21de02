#pragma once

#include "core/agents/profile.h"
#include "core/yaml/yaml.h"

namespace nodgate::agents {

/// Reads one top-level key of a profile. It is called only where the key is there, with `profile`
/// holding what the file inherits. Define one at namespace scope, in the section's own file.
struct Section {
    using Reader = void (*)(const yaml::Node& node, Profile& profile);

    Section(const char* key, Reader read);
};

/// Lays one document's sections over what it inherits. `version` and `extends` are the caller's.
void applySections(const yaml::Node& root, Profile& profile);

/// The `isolated` or `host` of `hooks` or `mcp`; nothing where the key is missing.
std::optional<HookSetup> readSetup(const yaml::Node& node, bool isolated);

/// The key that `node` stands under, or `text`, as a path that cannot leave the home.
std::string pathBelowHome(const yaml::Node& node, const std::string& text);

} // namespace nodgate::agents
