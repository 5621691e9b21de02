#pragma once

#include "core/base/files.h"

#include <cstdint>

namespace nodgate::storage {

/// The room that files take on their disk.
struct Footprint {
    std::int64_t bytes = 0;
    std::int64_t unread = 0; ///< Folders that are closed to their owner, or lie too deep.

    Footprint& operator+=(const Footprint& other);
};

/// Of a file, or of a folder and all below it. It follows no link and reads no file, so the folder may be
/// an agent's, and may change meanwhile. Names of one file count once.
Footprint footprintOf(const fs::path& path);

} // namespace nodgate::storage
