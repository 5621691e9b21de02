#include "core/rpc/socket_ends.h"

#include <netinet/in.h>

#include <array>
#include <cstdio>

namespace nodgate::rpc {
namespace {

std::string tableAddress(int socket, decltype(&::getsockname) read) {
    sockaddr_in address{};
    socklen_t size = sizeof address;
    read(socket, reinterpret_cast<sockaddr*>(&address), &size);
    std::array<char, 16> text{};
    std::snprintf(text.data(), text.size(), "%08X:%04X", address.sin_addr.s_addr, ntohs(address.sin_port));
    return text.data();
}

} // namespace

SocketEnds SocketEnds::of(int socket) {
    return {tableAddress(socket, ::getpeername), tableAddress(socket, ::getsockname)};
}

} // namespace nodgate::rpc
