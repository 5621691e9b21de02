#pragma once

#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/mirror/entry.h"

#include <sys/stat.h>

#include <functional>
#include <optional>
#include <set>

namespace nodgate::mirror {

/// Called often during long work.
using Pulse = std::function<void()>;

struct Listing {
    Entries entries;
    std::uint64_t overlong = 0; ///< Names that lie too deep, or whose path is too long.
};

/// A mirrored folder, or a lone file, that others may be rearranging. No call follows a symlink or waits
/// on a FIFO, so none leaves it.
class Tree {
public:
    /// The one path in the tree of a lone file.
    static constexpr const char* lonePath = "file";

    /// Where a path's last name is. `folder` is -1 where it cannot be reached, and else valid until the
    /// next call.
    struct Place {
        int folder;
        std::string name;
    };

    /// `top` is the folder `shown`; or with `lone`, the folder that holds the file `shown`.
    Tree(Fd top, fs::path shown, bool lone, std::set<std::string> excluded);

    bool lone() const { return m_lone; }
    int top() const { return m_top.get(); }
    std::string show(const std::string& path = {}) const;
    /// Whether the path belongs to another mirrored folder that lies in this one.
    bool excludes(const std::string& path) const;

    Listing list(const Limits& limits, const Pulse& pulse);
    /// With `create`, it makes missing folders on the way.
    Place place(const std::string& path, bool create = false);
    /// Call it once a folder may have been removed or replaced.
    void forgetPlace() { m_folder.reset(); }
    Entry look(const std::string& path);

    /// Whether new files can be written without a name, so that not even a kill leaves a part of one.
    std::optional<bool> namelessFiles;

private:
    void walk(const Fd& folder, const std::string& prefix, std::size_t depth,
              const std::function<void(const std::string&, const Entry&)>& found, Listing& listing) const;

    Fd m_top;
    fs::path m_shown;
    bool m_lone;
    std::set<std::string> m_excluded;
    std::int64_t m_listedNs = 0;
    std::string m_folderPath;
    Fd m_folder;
};

/// Opens a folder below `top` as a path, through no symlink. With `create` it makes what is missing.
Fd openBelow(int top, const std::string& relative, bool create);
/// Nothing where it cannot be listed to its end.
std::optional<std::vector<std::string>> namesIn(const Fd& folder);
std::int64_t clockNs();
/// `seenNs` is a time before the status was read.
Entry entryOf(const struct stat& status, std::int64_t seenNs);
/// Whether a write now could be given the time `ns` on the file system of `status`.
bool withinTick(std::int64_t ns, std::int64_t seenNs, const struct stat& status);

} // namespace nodgate::mirror
