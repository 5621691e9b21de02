#include "core/base/files.h"

#include "core/base/error.h"
#include "core/base/fd.h"
#include "core/base/pipes.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>

namespace nodgate {
namespace {

/// For `program > fifo & nodgate ... fifo`, where either may come first.
constexpr int writerPatienceMs = 1000;

std::atomic<bool> waitsForPipes = false;

} // namespace

void allowWaitingForPipes() {
    waitsForPipes = true;
}

std::string readFile(const fs::path& path, std::size_t limit) {
    const auto unreadable = [&path] {
        const Error error = systemError("cannot read " + path.string());
        return badInput(error.what(), error.remedy());
    };
    const auto noFile = [&path](const std::string& what) {
        return badInput(path.string() + " is " + what, "Give a regular file.");
    };
    const auto tooLarge = [&] {
        return badInput(path.string() + " is larger than the limit of " + std::to_string(limit) + " bytes",
                        "Check that it is the right file.");
    };
    // Without O_NONBLOCK, opening a FIFO waits for a writer, for ever.
    const Fd file(::open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NONBLOCK));
    struct stat status {};
    if (!file || ::fstat(file.get(), &status) != 0) {
        throw unreadable();
    }
    pollfd readable{file.get(), POLLIN, 0};
    if (S_ISFIFO(status.st_mode) && !waitsForPipes) {
        throw noFile("a pipe");
    }
    bool unwritten = S_ISFIFO(status.st_mode) && ::poll(&readable, 1, writerPatienceMs) == 0;
    // Only a hint: a file may grow, and those in /proc say 0.
    const std::size_t expected = S_ISREG(status.st_mode) ? static_cast<std::size_t>(status.st_size) : 0;
    if (expected > limit) {
        throw tooLarge();
    }
    std::string bytes;
    bytes.reserve(expected);
    std::array<char, 16384> buffer; // Filled by read().
    while (const ssize_t count = ::read(file.get(), buffer.data(), buffer.size())) {
        unwritten = false;
        if (count > 0) {
            bytes.append(buffer.data(), static_cast<std::size_t>(count));
        } else if (errno == EAGAIN) {
            if (!waitsForPipes) {
                throw noFile("a device that waits for input");
            }
            ::poll(&readable, 1, -1);
        } else if (errno != EINTR) {
            throw unreadable();
        }
        if (bytes.size() > limit) {
            throw tooLarge();
        }
    }
    if (unwritten) {
        throw noFile("a pipe that nothing writes to");
    }
    return bytes;
}

void writeFileAtomically(const fs::path& path, std::string_view bytes, unsigned mode) {
    std::string draft = path.string() + ".XXXXXX";
    const Fd file(::mkostemp(draft.data(), O_CLOEXEC));
    if (!file) {
        throw systemError("cannot write " + path.string());
    }
    try {
        writeAll(file.get(), bytes);
        if (::fchmod(file.get(), mode) != 0 || ::fsync(file.get()) != 0 ||
            ::rename(draft.c_str(), path.c_str()) != 0) {
            throw systemError("cannot write " + path.string());
        }
    } catch (const Error&) {
        ::unlink(draft.c_str());
        throw;
    }
    const Fd folder(::open(fs::absolute(path).parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder || ::fsync(folder.get()) != 0) {
        throw systemError("cannot sync the folder of " + path.string());
    }
}

void writeFile(const fs::path& path, std::string_view bytes, unsigned mode) {
    const Fd file(::open(path.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC | O_NOFOLLOW, mode));
    if (!file) {
        throw systemError("cannot write " + path.string());
    }
    writeAll(file.get(), bytes);
}

void makePrivateDirectory(const fs::path& path) {
    std::error_code ignored;
    if (const fs::path parent = path.parent_path();
        parent.has_relative_path() && !fs::exists(parent, ignored)) {
        makePrivateDirectory(parent);
    }
    if (::mkdir(path.c_str(), 0700) != 0 && !(errno == EEXIST && fs::is_directory(path, ignored))) {
        throw systemError("cannot make the directory " + path.string());
    }
}

bool isWithin(const fs::path& path, const fs::path& folder) {
    const fs::path inner = path.lexically_normal();
    const fs::path outer = folder.lexically_normal();
    const auto rest = std::mismatch(outer.begin(), outer.end(), inner.begin(), inner.end()).first;
    return rest == outer.end() || rest->empty();
}

} // namespace nodgate
