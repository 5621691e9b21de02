#include "runtimes/hosted/service.h"

#include <sys/socket.h>

#include <algorithm>
#include <cerrno>

namespace nodgate::hosted {

Gone::Gone(const Account& account)
    : Error(Kind::CannotStart, account.names().service + " has no running sandbox for this run",
            "It was removed, or its time ran out. Start the run again.") {}

bool passOn(int socket, std::string_view bytes) {
    while (!bytes.empty()) {
        const ssize_t sent = ::send(socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR) {
            return false;
        }
        bytes.remove_prefix(static_cast<std::size_t>(std::max<ssize_t>(sent, 0)));
    }
    return true;
}

} // namespace nodgate::hosted
