// A profile's `mcp` section: what gives the agent nodgate's own tools.

#include "core/agents/sections.h"

namespace nodgate::agents {
namespace {

void readMcp(const yaml::Node& section, Profile& profile) {
    section.allowKeys({"isolated", "host"});
    profile.mcp = {.isolated = readSetup(section["isolated"], true),
                   .host = readSetup(section["host"], false)};
}

const Section mcpSection{"mcp", readMcp};

} // namespace
} // namespace nodgate::agents
