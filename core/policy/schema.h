#pragma once

#include "core/policy/policy.h"
#include "core/yaml/yaml.h"

namespace nodgate::policy {

/// Where a policy's text comes from.
struct Origin {
    fs::path folder;      ///< Absolute; the anchor of relative paths.
    std::string idPrefix; ///< Such as "balanced:" for an inherited policy.
};

/// Checks the top-level keys and the version, which come before `extends` is followed.
void checkOutline(const yaml::Node& root);
/// Lays one document's sections over what it inherits.
void applySections(const yaml::Node& root, const Origin& origin, Policy& policy);

void applyCeilings(const yaml::Node& list, const Origin& origin, Policy& policy);
std::string ceilingLines(const std::vector<Ceiling>& ceilings);

/// Reads all of a rule but its verdict.
void readConditions(const yaml::Node& node, NetworkRule& rule);
void readConditions(const yaml::Node& node, CommandRule& rule);
void readConditions(const yaml::Node& node, EditRule& rule);
void readConditions(const yaml::Node& node, ToolRule& rule);
void readConditions(const yaml::Node& node, SqlRule& rule);
void readConditions(const yaml::Node& node, MessageRule& rule);
void readConditions(const yaml::Node& node, ContainerRule& rule);
void readConditions(const yaml::Node& node, BrowserRule& rule);

/// In the order of InspectMode.
const std::vector<std::string>& inspectModeNames();

} // namespace nodgate::policy
