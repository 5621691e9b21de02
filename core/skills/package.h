#pragma once

#include "core/base/files.h"

#include <map>

/// Agent Skills with a signed manifest: docs/skills.md.
namespace nodgate::skills {

constexpr const char* instructionsFile = "SKILL.md";
constexpr const char* permissionsFile = "nodgate-permissions.yaml";
constexpr const char* manifestFile = "nodgate-manifest.json";

constexpr std::size_t mostFiles = 2000; ///< Folders count too.
constexpr std::size_t mostBytes = std::size_t{32} << 20;

struct File {
    std::string bytes;
    bool executable = false;
};

/// A skill's files by relative path. They are read once, so what is checked is what is copied.
using Package = std::map<std::string, File>;

/// Throws where the folder has no SKILL.md, holds a symlink or a special file, or is past the limits.
Package readPackage(const fs::path& folder);
/// Makes `folder`, which must not exist, with read-only files.
void writePackage(const Package& package, const fs::path& folder);

} // namespace nodgate::skills
