#include "core/rpc/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <cstring>

namespace nodgate::rpc {
namespace {

struct alignas(cmsghdr) RightsBuffer {
    std::array<char, CMSG_SPACE(sizeof(int))> bytes{};
};

} // namespace

void Channel::send(const Json& head, std::string_view body, int attached) {
    std::string frame;
    encode(frame, head, body);
    for (std::size_t sent = 0; sent < frame.size();) {
        iovec data{frame.data() + sent, frame.size() - sent};
        msghdr header{};
        header.msg_iov = &data;
        header.msg_iovlen = 1;
        RightsBuffer rights;
        if (attached >= 0 && sent == 0) {
            header.msg_control = rights.bytes.data();
            header.msg_controllen = rights.bytes.size();
            cmsghdr* control = CMSG_FIRSTHDR(&header);
            control->cmsg_level = SOL_SOCKET;
            control->cmsg_type = SCM_RIGHTS;
            control->cmsg_len = CMSG_LEN(sizeof attached);
            std::memcpy(CMSG_DATA(control), &attached, sizeof attached);
        }
        const ssize_t count = ::sendmsg(fd(), &header, MSG_NOSIGNAL);
        if (count >= 0) {
            sent += static_cast<std::size_t>(count);
        } else if (errno == EAGAIN) {
            pollfd writable{fd(), POLLOUT, 0};
            ::poll(&writable, 1, -1);
        } else if (errno != EINTR) {
            throw systemError("lost the connection to another nodgate process");
        }
    }
}

bool Channel::fill() {
    std::array<char, 65536> buffer; // Filled by recvmsg().
    iovec data{buffer.data(), buffer.size()};
    RightsBuffer rights;
    msghdr header{};
    header.msg_iov = &data;
    header.msg_iovlen = 1;
    header.msg_control = rights.bytes.data();
    header.msg_controllen = CMSG_LEN(sizeof(int));
    const ssize_t count = ::recvmsg(fd(), &header, MSG_CMSG_CLOEXEC);
    if (count <= 0) {
        return count < 0 && (errno == EINTR || errno == EAGAIN);
    }
    const cmsghdr* control = CMSG_FIRSTHDR(&header);
    if (control != nullptr && control->cmsg_type == SCM_RIGHTS &&
        control->cmsg_len == CMSG_LEN(sizeof(int))) {
        int received = -1;
        std::memcpy(&received, CMSG_DATA(control), sizeof received);
        m_attached.reset(received);
    }
    m_decoder.feed({buffer.data(), static_cast<std::size_t>(count)});
    return true;
}

std::optional<Message> Channel::receive() {
    for (;;) {
        if (auto message = buffered()) {
            return message;
        }
        if (!fill()) {
            return std::nullopt;
        }
    }
}

} // namespace nodgate::rpc
