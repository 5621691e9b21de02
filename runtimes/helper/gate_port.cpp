#include "runtimes/helper/gate_port.h"

#include "core/base/error.h"

#include <arpa/inet.h>

namespace nodgate::helper {

Fd connectToGate(const Json& address) {
    Fd gate(::socket(AF_INET, SOCK_STREAM, 0));
    const sockaddr_in place{.sin_family = AF_INET,
                            .sin_port = htons(static_cast<std::uint16_t>(address["port"].integer())),
                            .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (::connect(gate.get(), reinterpret_cast<const sockaddr*>(&place), sizeof place) != 0) {
        throw systemError("cannot reach the run's gate");
    }
    return gate;
}

} // namespace nodgate::helper
