#pragma once

#include "runtimes/runtime/runtime.h"

#include <optional>

namespace nodgate::runtime {

/// What is taken from a devcontainer.json. The file is the repository's, not the user's, so nothing
/// in it may add a mount, a privilege, an option of the engine, a host command or a host variable.
struct DevContainer {
    std::string image;
    Environment variables;
    std::string setup;
    std::vector<std::string> ignored; ///< The settings that are not followed.

    /// The file of the repository that holds `folder`.
    static std::optional<fs::path> find(const fs::path& folder);
    /// Reads JSON with comments and trailing commas. `name` is for the errors.
    static DevContainer parse(std::string_view bytes, const std::string& name);
};

} // namespace nodgate::runtime
