#pragma once

#include "core/base/text.h"
#include "core/yaml/yaml.h"

namespace nodgate::yaml {

/// Refuses a document whose `version` is there and is not 1. Call it before allowKeys(): a newer file's
/// unknown keys are not its fault.
inline void requireFirstVersion(const Node& root) {
    if (const Node version = root["version"]; version && trimmed(version.string()) != "1") {
        throw version.error("version " + cited(version.string()) + " is not supported",
                            "Write `version: 1`, or use a newer nodgate.");
    }
}

} // namespace nodgate::yaml
