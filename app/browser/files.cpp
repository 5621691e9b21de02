#include "app/browser/files.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "runtimes/browser/chromium.h"

#include <fcntl.h>
#include <linux/openat2.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace nodgate::browser {
namespace {

constexpr std::int64_t mostLentBytes = std::int64_t{1} << 30;
constexpr std::int64_t mostLentFiles = 10'000;

/// -1 for anything but a plain file.
std::int64_t plainSize(const Fd& file) {
    struct stat status {};
    return file && ::fstat(file.get(), &status) == 0 && S_ISREG(status.st_mode) ? status.st_size : -1;
}

void copyBytes(const Fd& from, const Fd& to, std::int64_t size) {
    ssize_t count = 0;
    while (size > 0 &&
           (count = ::sendfile(to.get(), from.get(), nullptr, static_cast<std::size_t>(size))) > 0) {
        size -= count;
    }
    if (!to || count < 0) {
        throw systemError("cannot copy the file");
    }
}

/// One name in a folder, whatever a page has suggested.
std::string plainName(const std::string& name) {
    const std::string plain = elided(replaced(revealed(name), "/", "_"), 200);
    return plain.find_first_not_of('.') == std::string::npos ? "download" : plain;
}

} // namespace

std::vector<std::string> Files::reach() const {
    std::vector<std::string> paths{m_folder / "uploads", m_folder / "downloads"};
    for (const char* inside : {"/workspace", "/home/agent", "/tmp", "/var/tmp", "/nodgate"}) {
        paths.push_back("/proc/self/fd/" + std::to_string(m_root.get()) + inside);
    }
    return paths;
}

Fd Files::openInside(const fs::path& path, int flags) const {
    open_how how{.flags = static_cast<std::uint64_t>(flags),
                 .resolve = RESOLVE_IN_ROOT | RESOLVE_NO_MAGICLINKS};
    return Fd(static_cast<int>(::syscall(SYS_openat2, m_root.get(), path.c_str(), &how, sizeof how)));
}

std::string Files::lend(const std::string& path) {
    const Fd source = path.starts_with('/') ? openInside(path, O_RDONLY | O_NONBLOCK) : Fd();
    const std::int64_t size = plainSize(source);
    if (size < 0) {
        throw refused("nodgate cannot give the browser " + elided(path, 200),
                      "Give the absolute path of a file in the workspace, your home or /tmp.");
    }
    if (size > mostLentBytes - m_lentBytes || m_lent >= mostLentFiles) {
        throw refused("a run's browser takes 1 GiB and 10000 files at most");
    }
    m_lentBytes += size;
    const fs::path relative = fs::path(std::to_string(++m_lent)) / fs::path(path).filename();
    const fs::path copy = m_folder / "uploads" / relative;
    ::mkdir(copy.parent_path().c_str(), 0700);
    copyBytes(source, Fd(::open(copy.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0600)), size);
    return runtime::uploadsInChromium / relative;
}

std::string Files::deliver(const std::string& guid, const fs::path& folder, const std::string& name) const {
    const Fd source(
        ::open((m_folder / "downloads" / plainName(guid)).c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK));
    const std::int64_t size = plainSize(source);
    discard(guid);
    if (size < 0 || size > largestDownload) {
        throw refused("the browser left no file of at most 1 GiB");
    }
    fs::path made = "/";
    for (const fs::path& part : folder.relative_path()) {
        ::mkdirat(openInside(made, O_PATH | O_DIRECTORY).get(), part.c_str(), 0755);
        made /= part;
    }
    const Fd parent = openInside(made, O_PATH | O_DIRECTORY);
    const fs::path wanted = plainName(name);
    for (int number = 0; number < 1000; ++number) {
        const std::string free = number == 0 ? wanted.string()
                                             : wanted.stem().string() + " (" + std::to_string(number) + ")" +
                                                   wanted.extension().string();
        if (const Fd target(::openat(parent.get(), free.c_str(), O_WRONLY | O_CREAT | O_EXCL, 0644));
            target) {
            copyBytes(source, target, size);
            return made / free;
        }
        if (errno != EEXIST) {
            break;
        }
    }
    throw systemError("cannot write in " + elided(made.string(), 200));
}

void Files::discard(const std::string& guid) const {
    ::unlink((m_folder / "downloads" / plainName(guid)).c_str());
}

void Files::clear() const {
    std::error_code ignored;
    for (const char* name : {"uploads", "downloads"}) {
        for (const auto& entry : fs::directory_iterator(m_folder / name, ignored)) {
            fs::remove_all(entry.path(), ignored);
        }
    }
}

} // namespace nodgate::browser
