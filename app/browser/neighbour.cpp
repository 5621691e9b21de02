#include "app/browser/neighbour.h"

#include "core/base/files.h"
#include "core/rpc/channel.h"

#include <fcntl.h>
#include <linux/nsfs.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace nodgate::browser {
namespace {

Fd networkOf(int socket) {
    Fd network(::ioctl(socket, SIOCGSKNS));
    if (!network) {
        throw systemError("cannot find the run's network");
    }
    return network;
}

Fd listenOnLoopback(std::uint16_t port) {
    Fd listener(::socket(AF_INET, SOCK_STREAM | SOCK_NONBLOCK, 0));
    const sockaddr_in address{
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    if (!listener ||
        ::bind(listener.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
        ::listen(listener.get(), SOMAXCONN) != 0) {
        throw systemError("cannot open the browser's port");
    }
    return listener;
}

} // namespace

void joinNetworkOf(int socket) {
    const Fd network = networkOf(socket);
    const Fd owner(::ioctl(network.get(), NS_GET_USERNS));
    if (!owner || ::setns(owner.get(), CLONE_NEWUSER) != 0 || ::setns(network.get(), CLONE_NEWNET) != 0) {
        throw systemError("cannot join the run's network");
    }
}

Fd listenBeside(int socket, std::uint16_t port) {
    auto [ours, theirs] = socketPair();
    const pid_t child = ::fork();
    if (child == 0) {
        rpc::Channel parent(std::move(theirs));
        try {
            joinNetworkOf(socket);
            parent.send(Json::object(), {}, listenOnLoopback(port).get());
        } catch (const Error& error) {
            parent.send(rpc::errorToJson(error));
        }
        ::_exit(0);
    }
    theirs.reset();
    rpc::Channel channel(std::move(ours));
    const auto reply = child > 0 ? channel.receive() : std::nullopt;
    ::waitpid(child, nullptr, 0);
    Fd listener = channel.takeAttached();
    if (!listener) {
        throw reply ? rpc::errorFromJson(reply->head) : cannotStart("cannot open the browser's port");
    }
    return listener;
}

Fd rootBeside(int socket) {
    struct stat wanted {};
    ::fstat(networkOf(socket).get(), &wanted);
    std::error_code ignored;
    for (const auto& process : fs::directory_iterator("/proc", ignored)) {
        // Chromium is in that network too, but has no helper.
        if (struct stat found{}; ::stat((process.path() / "ns/net").c_str(), &found) == 0 &&
                                 found.st_ino == wanted.st_ino && found.st_dev == wanted.st_dev &&
                                 fs::exists(process.path() / "root/nodgate/helper", ignored)) {
            if (Fd root(::open((process.path() / "root").c_str(), O_PATH | O_DIRECTORY)); root) {
                return root;
            }
        }
    }
    throw cannotStart("cannot find the run's files, which uploads and downloads need");
}

} // namespace nodgate::browser
