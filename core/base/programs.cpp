#include "core/base/programs.h"

#include "core/base/error.h"
#include "core/base/fd.h"

#include <fcntl.h>
#include <sys/stat.h>

#include <map>
#include <mutex>

namespace nodgate {
namespace {

struct HeldPrograms {
    std::map<std::string, Fd, std::less<>> files;
    fs::path refuge;
    std::mutex copying;
    bool copied = false;
};

HeldPrograms& heldPrograms() {
    static HeldPrograms held;
    return held;
}

bool isStillAt(const Fd& file, const fs::path& path) {
    struct stat then {};
    struct stat now {};
    return ::fstat(file.get(), &then) == 0 && ::stat(path.c_str(), &now) == 0 && then.st_dev == now.st_dev &&
           then.st_ino == now.st_ino;
}

/// Copies, since bubblewrap and podman cannot mount a deleted file.
void copyToRefuge(const HeldPrograms& held) {
    makePrivateDirectory(held.refuge);
    for (const auto& [name, file] : held.files) {
        std::error_code failure;
        fs::copy_file("/proc/self/fd/" + std::to_string(file.get()), held.refuge / name,
                      fs::copy_options::overwrite_existing, failure);
        if (failure) {
            throw refused("nodgate was upgraded under its daemon, which cannot keep its own programs in " +
                              held.refuge.string() + ": " + failure.message(),
                          "Run `nodgate daemon stop`; the next command starts the new version.");
        }
    }
}

} // namespace

fs::path programFolder() {
    return fs::read_symlink("/proc/self/exe").parent_path();
}

void holdPrograms(const fs::path& refuge) {
    HeldPrograms& held = heldPrograms();
    held.refuge = refuge;
    fs::remove_all(refuge);
    for (const fs::path& program : fs::directory_iterator(programFolder())) {
        const std::string name = program.filename();
        if (!name.starts_with("nodgate") || name == "nodgate-daemon" || name == "nodgate-gui") {
            continue;
        }
        if (Fd file{::open(program.c_str(), O_PATH | O_CLOEXEC)}) {
            held.files.emplace(name, std::move(file));
        }
    }
}

fs::path folderOfProgram(std::string_view name) {
    HeldPrograms& held = heldPrograms();
    const auto found = held.files.find(name);
    if (found == held.files.end()) {
        return programFolder();
    }
    const std::scoped_lock lock(held.copying);
    if (!held.copied) {
        if (fs::path folder = programFolder(); isStillAt(found->second, folder / name)) {
            return folder;
        }
        copyToRefuge(held);
        held.copied = true;
    }
    return held.refuge;
}

} // namespace nodgate
