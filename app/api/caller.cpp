#include "app/api/caller.h"

#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/base/text.h"

#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <unistd.h>

#include <set>

namespace nodgate::api {
namespace {

/// TCP has no SO_PEERCRED, but the kernel tells which socket has these addresses. 0 for none of the user's.
std::uint32_t inodeOfPeer(int socket) {
    sockaddr_in ours{};
    sockaddr_in theirs{};
    socklen_t size = sizeof ours;
    if (::getsockname(socket, reinterpret_cast<sockaddr*>(&ours), &size) != 0 ||
        ::getpeername(socket, reinterpret_cast<sockaddr*>(&theirs), &size) != 0) {
        return 0;
    }
    const struct {
        nlmsghdr head;
        inet_diag_req_v2 body;
    } question{{sizeof question, SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST},
               {.sdiag_family = AF_INET,
                .sdiag_protocol = IPPROTO_TCP,
                .id = {.idiag_sport = theirs.sin_port,
                       .idiag_dport = ours.sin_port,
                       .idiag_src = {theirs.sin_addr.s_addr},
                       .idiag_dst = {ours.sin_addr.s_addr},
                       .idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE}}}};
    struct {
        nlmsghdr head;
        inet_diag_msg body;
    } found{};
    const Fd kernel(::socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG));
    const bool answered = ::send(kernel.get(), &question, sizeof question, 0) > 0 &&
                          ::recv(kernel.get(), &found, sizeof found, 0) == sizeof found &&
                          found.head.nlmsg_type == SOCK_DIAG_BY_FAMILY;
    // With no such connection, the answer may be about a socket that listens on that port.
    return answered && found.body.id.idiag_dport == ours.sin_port && found.body.idiag_uid == ::geteuid()
               ? found.body.idiag_inode
               : 0;
}

bool holds(pid_t process, const std::string& link) {
    std::error_code failed;
    for (fs::directory_iterator entry("/proc/" + std::to_string(process) + "/fd", failed);
         !failed && entry != fs::end(entry); entry.increment(failed)) {
        if (std::error_code closed; fs::read_symlink(entry->path(), closed) == link) {
            return true;
        }
    }
    return false;
}

} // namespace

pid_t callerOf(int socket) {
    const std::uint32_t inode = inodeOfPeer(socket);
    if (inode == 0) {
        return 0;
    }
    std::set<pid_t, std::greater<>> youngestFirst;
    for (const fs::directory_entry& entry : fs::directory_iterator("/proc")) {
        youngestFirst.insert(static_cast<pid_t>(parseInteger(entry.path().filename().native()).value_or(0)));
    }
    const std::string link = "socket:[" + std::to_string(inode) + "]";
    for (const pid_t process : youngestFirst) {
        if (holds(process, link)) {
            return process;
        }
    }
    return 0;
}

} // namespace nodgate::api
