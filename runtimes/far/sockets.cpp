#include "runtimes/far/sockets.h"

#include "core/rpc/control_socket.h"

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/un.h>

namespace nodgate::far {

Fd listenInFolder(const std::string& name) {
    Fd listener = rpc::listenAt(fs::path(".") / name);
    ::fcntl(listener.get(), F_SETFL, 0);
    return listener;
}

Fd connectInFolder(const std::string& name) {
    Fd socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
    sockaddr_un address{.sun_family = AF_UNIX};
    name.copy(address.sun_path, sizeof address.sun_path - 1);
    if (::connect(socket.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0) {
        return {};
    }
    ::fcntl(socket.get(), F_SETFL, 0);
    return socket;
}

} // namespace nodgate::far
