#include "runtimes/confine/landlock.h"

#include "core/base/error.h"
#include "core/base/fd.h"

#include <fcntl.h>
#include <linux/landlock.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>

namespace nodgate::confine {
namespace {

// Newer than the headers of Debian 12, which stop at ABI 2.
constexpr std::uint64_t accessRefer = 1U << 13;     // ABI 2
constexpr std::uint64_t accessTruncate = 1U << 14;  // ABI 3
constexpr std::uint64_t scopeSocketsAndSignals = 3; // ABI 6

struct Ruleset {
    std::uint64_t handledFiles;
    std::uint64_t handledNetwork;
    std::uint64_t scoped;
};

void allowBeneath(const Fd& ruleset, const std::string& path, std::uint64_t access) {
    const Fd target(::open(path.c_str(), O_PATH | O_CLOEXEC));
    struct stat status {};
    if (!target || ::fstat(target.get(), &status) != 0) {
        if (errno == ENOENT || errno == EACCES) {
            return;
        }
        throw systemError("cannot open " + path + " for Landlock");
    }
    if (!S_ISDIR(status.st_mode)) {
        access &= LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_WRITE_FILE | LANDLOCK_ACCESS_FS_READ_FILE |
                  accessTruncate;
    }
    const landlock_path_beneath_attr rule{access, target.get()};
    if (::syscall(SYS_landlock_add_rule, ruleset.get(), LANDLOCK_RULE_PATH_BENEATH, &rule, 0) != 0) {
        throw systemError("Landlock refused a rule for " + path);
    }
}

} // namespace

int landlockVersion() {
    const long version = ::syscall(SYS_landlock_create_ruleset, nullptr, 0, LANDLOCK_CREATE_RULESET_VERSION);
    return version > 0 ? static_cast<int>(version) : 0;
}

void restrictFiles(const FileAccess& access) {
    const int version = landlockVersion();
    const std::uint64_t all =
        (accessRefer - 1) | (version >= 2 ? accessRefer : 0) | (version >= 3 ? accessTruncate : 0);
    const Ruleset attributes{all, 0, version >= 6 ? scopeSocketsAndSignals : 0};
    const Fd ruleset(
        static_cast<int>(::syscall(SYS_landlock_create_ruleset, &attributes, sizeof attributes, 0)));
    if (!ruleset) {
        throw systemError("cannot use Landlock");
    }
    for (const std::string& path : access.list) {
        allowBeneath(ruleset, path, LANDLOCK_ACCESS_FS_READ_DIR);
    }
    for (const std::string& path : access.read) {
        allowBeneath(ruleset, path,
                     LANDLOCK_ACCESS_FS_EXECUTE | LANDLOCK_ACCESS_FS_READ_FILE | LANDLOCK_ACCESS_FS_READ_DIR);
    }
    for (const std::string& path : access.write) {
        allowBeneath(ruleset, path, all & ~(LANDLOCK_ACCESS_FS_MAKE_CHAR | LANDLOCK_ACCESS_FS_MAKE_BLOCK));
    }
    if (::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 ||
        ::syscall(SYS_landlock_restrict_self, ruleset.get(), 0) != 0) {
        throw systemError("cannot enforce Landlock");
    }
}

} // namespace nodgate::confine
