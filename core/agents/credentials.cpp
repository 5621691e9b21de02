#include "core/agents/sections.h"

namespace nodgate::agents {
namespace {

const Section credentialSections[] = {
    {"credentials", [](const yaml::Node& node, Profile& profile) { profile.credentials = node.strings(); }},
    {"login", [](const yaml::Node& node, Profile& profile) { profile.login = node.string(); }},
};

} // namespace
} // namespace nodgate::agents
