// A profile's `mcp` and `browser` sections: what gives the agent nodgate's own tools, and the browser's.

#include "core/agents/sections.h"

namespace nodgate::agents {
namespace {

void readMcp(const yaml::Node& section, Profile& profile) {
    section.allowKeys({"isolated", "host"});
    profile.mcp = {.isolated = readSetup(section["isolated"], true),
                   .host = readSetup(section["host"], false)};
}

void readBrowser(const yaml::Node& section, Profile& profile) {
    profile.browser = {.isolated = readSetup(section, true)};
}

const Section mcpSection{"mcp", readMcp};
const Section browserSection{"browser", readBrowser};

} // namespace
} // namespace nodgate::agents
