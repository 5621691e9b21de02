#pragma once

#include <cstdint>
#include <string_view>
#include <utility>

namespace nodgate {

/// Owns a file descriptor.
class Fd {
public:
    Fd() = default;
    explicit Fd(int fd) : m_fd(fd) {}
    Fd(Fd&& other) noexcept : m_fd(other.release()) {}
    Fd& operator=(Fd&& other) noexcept;
    ~Fd() { reset(); }

    int get() const { return m_fd; }
    explicit operator bool() const { return m_fd >= 0; }
    int release() { return std::exchange(m_fd, -1); }
    void reset(int fd = -1);

private:
    int m_fd = -1;
};

/// Two connected stream sockets, closed on exec.
std::pair<Fd, Fd> socketPair();
/// The end to read and the end to write, closed on exec.
std::pair<Fd, Fd> makePipe();
bool isSocket(int fd);
void setNonBlocking(int fd);
/// Lets this process open `wanted` descriptors, or as many as its hard limit allows. The usual limit is
/// 1,024.
void raiseDescriptorLimit(std::size_t wanted = SIZE_MAX);
/// Writes all of `bytes`, waiting where it must; throws where it cannot.
void writeAll(int fd, std::string_view bytes);

} // namespace nodgate
