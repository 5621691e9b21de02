#pragma once

#include "core/workflow/definition.h"

/// Readers of single values of a workflow's file. Each throws a bad-input Error.
namespace nodgate::workflow::field {

/// The items of a list; one value stands for a list of itself.
std::vector<yaml::Node> list(const yaml::Node& node);
std::vector<std::string> texts(const yaml::Node& node);
/// Not empty.
const std::string& text(const yaml::Node& node);
/// The name of a node or an artifact, which also serves as that of a file.
std::string name(const std::string& written, const yaml::Node& place);
/// "90", "90s" or "1h30m".
std::int64_t seconds(const yaml::Node& node, std::int64_t least);

std::vector<Input> inputs(const yaml::Node& node);
std::vector<std::string> outputs(const yaml::Node& node);

} // namespace nodgate::workflow::field
