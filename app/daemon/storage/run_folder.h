#pragma once

#include "core/base/files.h"
#include "core/base/json.h"

namespace nodgate::server {

/// A run's own folder, and the versioned JSON files in it that are not evidence.
class RunFolder {
public:
    explicit RunFolder(fs::path path) : m_path(std::move(path)) {}

    const fs::path& path() const { return m_path; }
    void save(const char* name, const Json& content) const;
    /// Null where the file is missing.
    Json load(const char* name) const;

private:
    fs::path m_path;
};

} // namespace nodgate::server
