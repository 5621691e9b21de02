#pragma once

#include "core/workspace/git.h"

#include <set>

namespace nodgate::workspace {

/// Paths that stay out of every snapshot. A folder's ends with a slash.
using Omissions = std::set<std::string>;

/// Replaces a file in one step, and does not wait for the disk: its reader must take damage for absence.
void writeCacheFile(const fs::path& file, std::string_view bytes);

/// The host-only bare repository that holds a run's base tree and snapshots. It shares no file with
/// the agent's repository or the user's, so nothing that befalls those can change a diff.
class Store {
public:
    static Store create(const fs::path& path);
    explicit Store(const fs::path& path);

    const fs::path& path() const { return m_path; }
    git_repository* repository() const { return m_repository; }
    git_odb* objects() const { return m_objects; }
    fs::path objectFolder() const { return m_path / "objects"; }
    fs::path ignoreFile() const { return m_path / "info/exclude"; }
    fs::path attributesFile() const { return m_path / "info/attributes"; }
    fs::path globalAttributesFile() const { return m_path / "info/global-attributes"; }
    fs::path statCacheFile() const { return m_path / "stat-cache"; }

    Omissions omissions() const;
    void setOmissions(const Omissions& paths) const;

private:
    fs::path m_path;
    Repository m_repository;
    Odb m_objects;
};

} // namespace nodgate::workspace
