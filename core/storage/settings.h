#pragma once

#include "core/base/json.h"
#include "core/base/paths.h"

#include <optional>

namespace nodgate::storage {

/// Without a value there is no limit.
using Limit = std::optional<std::int64_t>;

/// For how many milliseconds what has ended, or lies unused, is kept.
struct Ages {
    Limit runs;
    Limit workflows;
    Limit caches;

    Limit shortest() const;
};

/// storage.yaml: docs/storage.md.
struct Settings {
    Ages keep;
    Limit totalQuota;
    Limit runQuota;

    static fs::path file(const Paths& paths) { return paths.config / "storage.yaml"; }
    /// A missing file sets no limit. A bad one is a bad-input Error that names its line.
    static Settings load(const Paths& paths);
    /// Sets the members of `changes`, named like "keep.runs", and leaves the file's comments.
    static void change(const Paths& paths, const Json& changes);

    Json toJson() const;
};

} // namespace nodgate::storage
