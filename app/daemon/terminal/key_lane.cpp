#include "app/daemon/terminal/key_lane.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>

namespace nodgate::server {

KeyLane::KeyLane(Fd pipe, Type type)
    : m_pipe(std::move(pipe)), m_type(std::move(type)),
      m_readable(m_pipe.get(), loop::Watch::Until::Readable, [this] { drain(); }) {}

void KeyLane::drain() {
    std::array<char, 65536> buffer; // Filled by read(), and as large as a pipe.
    const ssize_t count = ::read(m_pipe.get(), buffer.data(), buffer.size());
    if (count > 0) {
        m_type({buffer.data(), static_cast<std::size_t>(count)});
    } else if (count == 0) {
        m_readable.setEnabled(false);
    }
}

Fd checkedPipeEnd(Fd attached, int access) {
    struct stat status {};
    if (::fstat(attached.get(), &status) != 0 || !S_ISFIFO(status.st_mode) ||
        (::fcntl(attached.get(), F_GETFL) & O_ACCMODE) != access) {
        throw badInput("the request does not bring the right end of a pipe",
                       access == O_RDONLY ? "Attach its reading end." : "Attach its writing end.");
    }
    setNonBlocking(attached.get());
    return attached;
}

} // namespace nodgate::server
