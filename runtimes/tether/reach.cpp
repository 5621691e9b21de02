#include "runtimes/tether/reach.h"

#include "core/base/error.h"
#include "core/base/fd.h"

#include <arpa/inet.h>
#include <ifaddrs.h>
#include <net/if.h>
#include <sys/socket.h>

#include <cerrno>
#include <cstdint>

namespace nodgate::tether {

bool answers(const std::string& address, int port, const std::string& request) {
    sockaddr_in four{.sin_family = AF_INET, .sin_port = htons(static_cast<std::uint16_t>(port))};
    sockaddr_in6 six{.sin6_family = AF_INET6, .sin6_port = four.sin_port};
    const bool isFour = ::inet_pton(AF_INET, address.c_str(), &four.sin_addr) == 1;
    if (!isFour && ::inet_pton(AF_INET6, address.c_str(), &six.sin6_addr) != 1) {
        throw badInput("the probe needs a numeric address");
    }
    const Fd socket(::socket(isFour ? AF_INET : AF_INET6, SOCK_STREAM | SOCK_CLOEXEC, 0));
    const timeval patience{.tv_sec = 3};
    if (!socket || ::setsockopt(socket.get(), SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) != 0 ||
        ::setsockopt(socket.get(), SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0) {
        throw systemError("cannot make the probe's socket");
    }
    const int connected = isFour ? ::connect(socket.get(), reinterpret_cast<sockaddr*>(&four), sizeof four)
                                 : ::connect(socket.get(), reinterpret_cast<sockaddr*>(&six), sizeof six);
    char byte = 0;
    return connected == 0 && ::send(socket.get(), request.data(), request.size(), MSG_NOSIGNAL) > 0 &&
           ::recv(socket.get(), &byte, 1, 0) == 1;
}

bool hasInterface() {
    ifaddrs* list = nullptr;
    if (::getifaddrs(&list) != 0) {
        throw systemError("cannot list the network interfaces");
    }
    bool found = false;
    for (const ifaddrs* entry = list; entry != nullptr; entry = entry->ifa_next) {
        found = found || (entry->ifa_flags & (IFF_UP | IFF_LOOPBACK)) == IFF_UP;
    }
    ::freeifaddrs(list);
    return found;
}

} // namespace nodgate::tether
