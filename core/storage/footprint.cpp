#include "core/storage/footprint.h"

#include "core/base/fd.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <memory>
#include <set>

namespace nodgate::storage {
namespace {

class Walk {
public:
    void add(int parent, const char* name, int depth) {
        struct stat status {};
        if (::fstatat(parent, name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
            m_sum.unread += errno == EACCES ? 1 : 0;
            return;
        }
        const bool folder = S_ISDIR(status.st_mode);
        if (folder || status.st_nlink < 2 || m_linked.emplace(status.st_dev, status.st_ino).second) {
            m_sum.bytes += status.st_blocks * 512;
        }
        if (folder) {
            descend(parent, name, depth + 1);
        }
    }

    const Footprint& sum() const { return m_sum; }

private:
    void descend(int parent, const char* name, int depth) {
        constexpr int deepest = 256;
        if (depth > deepest) {
            ++m_sum.unread;
            return;
        }
        Fd opened(::openat(parent, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
        const std::unique_ptr<DIR, int (*)(DIR*)> folder(opened ? ::fdopendir(opened.get()) : nullptr,
                                                         ::closedir);
        if (!folder) {
            m_sum.unread += errno == ENOENT ? 0 : 1;
            return;
        }
        const int descriptor = opened.release();
        while (const dirent* entry = ::readdir(folder.get())) {
            if (const std::string_view found = entry->d_name; found != "." && found != "..") {
                add(descriptor, entry->d_name, depth);
            }
        }
    }

    Footprint m_sum;
    std::set<std::pair<dev_t, ino_t>> m_linked;
};

} // namespace

Footprint& Footprint::operator+=(const Footprint& other) {
    bytes += other.bytes;
    unread += other.unread;
    return *this;
}

Footprint footprintOf(const fs::path& path) {
    Walk walk;
    walk.add(AT_FDCWD, path.c_str(), 0);
    return walk.sum();
}

} // namespace nodgate::storage
