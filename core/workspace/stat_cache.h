#pragma once

#include "core/workspace/git.h"
#include "core/workspace/walk.h"

#include <boost/unordered/unordered_flat_map.hpp>

namespace nodgate::workspace {

/// Remembers each file's blob until the file changes, so that a snapshot reads only what is new.
/// An agent can forge a size and a modification time, but not the change time.
class StatCache {
public:
    /// Make it before the walk. A missing or damaged file is an empty cache.
    explicit StatCache(fs::path file);
    StatCache(const StatCache&) = delete;
    StatCache& operator=(const StatCache&) = delete;

    std::optional<Oid> find(const Found& found);
    void remember(const Found& found, const Oid& blob);
    /// Keeps what was found or remembered. Of two processes that save at once, either may win.
    void save();

private:
    using Stamp = std::array<std::uint64_t, 5>;

    static Stamp stampOf(const Found& found);
    void load();

    fs::path m_file;
    std::int64_t m_startNs = 0;
    std::string m_loaded;
    /// By path; both are parts of `m_loaded`.
    boost::unordered_flat_map<std::string_view, std::string_view, std::hash<std::string_view>> m_records;
    std::string m_kept; ///< The file to save.
    bool m_changed = false;
};

} // namespace nodgate::workspace
