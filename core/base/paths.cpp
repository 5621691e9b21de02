#include "core/base/paths.h"

#include "core/base/error.h"
#include "core/base/programs.h"

#include <cstdlib>

namespace nodgate {
namespace {

fs::path xdgDirectory(const char* variable, const char* belowHome) {
    if (const fs::path chosen = environmentValue(variable); chosen.is_absolute()) {
        return chosen / "nodgate";
    }
    const fs::path home = environmentValue("HOME");
    if (!home.is_absolute()) {
        throw badInput("HOME is not set, so nodgate has no place for its state", "Set HOME or NODGATE_HOME.");
    }
    return home / belowHome / "nodgate";
}

} // namespace

Paths Paths::under(const fs::path& home) {
    fs::path folder = fs::absolute(home).lexically_normal();
    if (!folder.has_filename()) {
        folder = folder.parent_path();
    }
    return {folder, folder};
}

Paths Paths::fromEnvironment() {
    if (const std::string home = environmentValue("NODGATE_HOME"); !home.empty()) {
        return under(home);
    }
    return {xdgDirectory("XDG_DATA_HOME", ".local/share"), xdgDirectory("XDG_CONFIG_HOME", ".config")};
}

std::string environmentValue(const char* name) {
    const char* value = std::getenv(name);
    return value != nullptr ? value : "";
}

fs::path siblingProgram(std::string_view name) {
    return folderOfProgram(name) / name;
}

} // namespace nodgate
