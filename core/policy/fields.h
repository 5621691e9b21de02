#pragma once

#include "core/policy/policy.h"
#include "core/yaml/yaml.h"

/// Readers for single values of a policy file. Each returns the canonical spelling, or throws an
/// error that names the place.
namespace nodgate::policy::field {

/// One line that is not blank.
std::string text(const yaml::Node& node);
Verdict verdict(const yaml::Node& node);
std::string hostPattern(const yaml::Node& node);
std::uint16_t port(const yaml::Node& node);
std::string method(const yaml::Node& node);
std::string pathPattern(const yaml::Node& node);
Route route(const yaml::Node& entry);
std::string variableName(const yaml::Node& node);
std::string sqlStatement(const yaml::Node& node);
std::string gitOperation(const yaml::Node& node);
/// A whole name: one that does not begin with "refs/" is a branch.
std::string refPattern(const yaml::Node& node);
std::string graphqlOperation(const yaml::Node& node);
std::string graphqlName(const yaml::Node& node);
/// A number of bytes, with or without a unit such as MB or MiB.
std::int64_t byteCount(const yaml::Node& node);
Endpoint proxyUrl(const yaml::Node& node);
std::string hidePattern(const yaml::Node& node);
/// Relative to the repository, or absolute.
std::string editPattern(const yaml::Node& node);
std::string containerPattern(const yaml::Node& node);
/// Absolute within a container, or to be found at any depth.
std::string blockedPath(const yaml::Node& node);
/// An absolute path, or one that begins with "~/".
std::string filePath(const yaml::Node& node, const fs::path& folder);
/// An absolute path: "~/" is expanded.
std::string expandedPath(const yaml::Node& node, const fs::path& folder);

} // namespace nodgate::policy::field
