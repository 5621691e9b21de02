// Runs in a pod, before any agent. `nodgate-reach open` waits until the cluster's API address takes a
// connection, and `nodgate-reach shut` until it takes none. It prints what it saw last, "open" or
// "shut", and the address. It sends no data, and tries no other address.

#include <arpa/inet.h>
#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

/// How long a network plugin may take to apply a change of policy.
constexpr auto patience = 6s;
constexpr int attemptMs = 500;
/// One lost packet is not a shut network.
constexpr int missesForShut = 3;

union Address {
    sockaddr any;
    sockaddr_in four;
    sockaddr_in6 six;
};

[[noreturn]] void fail(const char* cause) {
    std::fprintf(stderr, "%s\n", cause);
    std::exit(1);
}

Address parse(const char* host, std::string_view portText) {
    std::uint16_t port = 0;
    std::from_chars(portText.begin(), portText.end(), port);
    Address address{.six = {}};
    if (port != 0 && ::inet_pton(AF_INET, host, &address.four.sin_addr) == 1) {
        address.four.sin_family = AF_INET;
        address.four.sin_port = htons(port);
    } else if (port != 0 && ::inet_pton(AF_INET6, host, &address.six.sin6_addr) == 1) {
        address.six.sin6_family = AF_INET6;
        address.six.sin6_port = htons(port);
    } else {
        fail("KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT give no numeric address");
    }
    return address;
}

/// A refusal is a miss like silence, since some plugins reject and others drop.
bool connects(const Address& address) {
    const int fd = ::socket(address.any.sa_family, SOCK_STREAM | SOCK_NONBLOCK, 0);
    if (fd < 0) {
        fail("cannot open a socket");
    }
    int error = ::connect(fd, &address.any, sizeof address) == 0 ? 0 : errno;
    pollfd watched{fd, POLLOUT, 0};
    if (error == EINPROGRESS && ::poll(&watched, 1, attemptMs) == 1) {
        socklen_t size = sizeof error;
        ::getsockopt(fd, SOL_SOCKET, SO_ERROR, &error, &size);
    }
    ::close(fd);
    return error == 0;
}

} // namespace

int main(int count, char** words) {
    const std::string_view awaited = count == 2 ? words[1] : "";
    if (awaited != "open" && awaited != "shut") {
        fail("Usage: nodgate-reach open|shut");
    }
    const char* host = std::getenv("KUBERNETES_SERVICE_HOST");
    const char* port = std::getenv("KUBERNETES_SERVICE_PORT");
    if (host == nullptr || port == nullptr) {
        fail("the pod was not told the cluster's API address");
    }
    const Address address = parse(host, port);
    const Clock::time_point end = Clock::now() + patience;
    for (int misses = 0;;) {
        const Clock::time_point began = Clock::now();
        misses = connects(address) ? 0 : misses + 1;
        const bool open = misses == 0;
        if ((open || misses >= missesForShut) && (open == (awaited == "open") || Clock::now() >= end)) {
            std::printf("%s %s port %s\n", open ? "open" : "shut", host, port);
            return 0;
        }
        // A rejection comes at once; misses must still lie apart.
        const auto spent = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - began);
        ::poll(nullptr, 0, open ? 50 : std::max(0, attemptMs - static_cast<int>(spent.count())));
    }
}
