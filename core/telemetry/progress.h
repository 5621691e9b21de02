#pragma once

#include "core/base/files.h"
#include "core/base/json.h"

namespace nodgate::telemetry {

/// How far one destination has been served. It lies in a folder that its courier may write.
struct Progress {
    std::int64_t position = 0; ///< Of the last receipt that needs nothing more.
    std::int64_t sent = 0;
    std::int64_t dropped = 0;
    std::int64_t sentMs = 0;
    std::string error; ///< Empty once something has been taken again.
    std::int64_t errorMs = 0;

    static bool exists(const fs::path& folder);
    static Progress load(const fs::path& folder);
    void save(const fs::path& folder) const;
    /// Its part of a status, where the receipts go up to the position `end`.
    Json status(std::int64_t end) const;
};

} // namespace nodgate::telemetry
