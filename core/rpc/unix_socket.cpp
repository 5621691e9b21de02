#include "core/rpc/unix_socket.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

namespace nodgate::rpc {
namespace {

/// A socket's name holds 108 bytes. Naming it through its open folder lets the state lie anywhere.
class SocketAddress {
public:
    explicit SocketAddress(const fs::path& path)
        : m_folder(::open((path.has_parent_path() ? path.parent_path() : ".").c_str(),
                          O_PATH | O_DIRECTORY | O_CLOEXEC)) {
        const std::string name =
            "/proc/self/fd/" + std::to_string(m_folder.get()) + "/" + path.filename().string();
        m_address.sun_family = AF_UNIX;
        name.copy(m_address.sun_path, sizeof m_address.sun_path - 1);
    }

    const sockaddr* get() const { return reinterpret_cast<const sockaddr*>(&m_address); }

private:
    Fd m_folder;
    sockaddr_un m_address{};
};

Fd connectedSocket(const fs::path& path, int flags) {
    Fd socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | flags, 0));
    if (socket && ::connect(socket.get(), SocketAddress(path).get(), sizeof(sockaddr_un)) != 0) {
        socket.reset();
    }
    return socket;
}

} // namespace

Fd listenAt(const fs::path& path) {
    ::unlink(path.c_str());
    Fd socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    if (!socket || ::bind(socket.get(), SocketAddress(path).get(), sizeof(sockaddr_un)) != 0 ||
        ::chmod(path.c_str(), 0600) != 0 || ::listen(socket.get(), SOMAXCONN) != 0) {
        throw systemError("cannot listen on " + path.string());
    }
    return socket;
}

Fd connectTo(const fs::path& path) {
    return connectedSocket(path, 0);
}

Fd connectAtOnceTo(const fs::path& path) {
    Fd socket = connectedSocket(path, SOCK_NONBLOCK);
    if (socket) {
        ::fcntl(socket.get(), F_SETFL, 0);
    }
    return socket;
}

} // namespace nodgate::rpc
