#pragma once

#include "core/base/digest.h"
#include "core/base/fd.h"
#include "core/mirror/serve.h"

#include <fcntl.h>
#include <poll.h>
#include <sys/fsuid.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include <array>
#include <thread>

namespace nodgate::test {

/// A real serve() in a thread, behind a link that counts what passes and can be cut.
class FarEnd {
public:
    struct Traffic {
        std::size_t up = 0;
        std::size_t down = 0;
        int trips = 0;
    };
    struct Options {
        std::size_t cutAfter = SIZE_MAX; ///< Bytes, in both directions together.
        uid_t user = ::geteuid();
    };

    FarEnd(const fs::path& root, Options options) {
        auto [near, nearRelay] = socketPair();
        auto [far, farRelay] = socketPair();
        m_near = std::move(near);
        m_server = std::jthread([root, options, socket = std::move(far)] {
            ::setfsuid(options.user);
            mirror::serve(socket.get(), socket.get(), {root});
        });
        m_relay = std::jthread([this, options, one = std::move(nearRelay), other = std::move(farRelay)] {
            relay(one.get(), other.get(), options.cutAfter);
        });
    }
    explicit FarEnd(const fs::path& root) : FarEnd(root, Options{}) {}

    int stream() const { return m_near.get(); }
    Fd takeStream() { return std::move(m_near); }
    /// Ends the session.
    Traffic finish() {
        m_near.reset();
        m_relay.join();
        m_server.join();
        return m_traffic;
    }

private:
    void relay(int near, int far, std::size_t left) {
        std::array<pollfd, 2> ends{{{near, POLLIN, 0}, {far, POLLIN, 0}}};
        std::array<char, 65536> buffer{};
        for (bool wasUp = false; left > 0 && ::poll(ends.data(), ends.size(), -1) > 0;) {
            const bool up = ends[0].revents != 0;
            const ssize_t count = ::read(up ? near : far, buffer.data(), std::min(left, buffer.size()));
            if (count <= 0 || ::send(up ? far : near, buffer.data(), count, MSG_NOSIGNAL) != count) {
                return;
            }
            left -= count;
            (up ? m_traffic.up : m_traffic.down) += count;
            m_traffic.trips += up && !wasUp ? 1 : 0;
            wasUp = up;
        }
    }

    Traffic m_traffic;
    std::jthread m_server;
    std::jthread m_relay;
    Fd m_near; ///< Last, so that closing it ends the threads before they are joined.
};

/// A line for each file, folder and symlink, with all that a mirror keeps of it.
inline std::string portrait(const fs::path& top, const std::string& prefix = {}) {
    std::vector<fs::path> paths{fs::directory_iterator(top), {}};
    std::ranges::sort(paths);
    std::string lines;
    for (const fs::path& path : paths) {
        struct stat status {};
        ::lstat(path.c_str(), &status);
        const std::string name = prefix + path.filename().string();
        const std::string head = name + " " + std::to_string(status.st_mode) + " ";
        if (S_ISDIR(status.st_mode)) {
            lines += head + "\n" + portrait(path, name + "/");
        } else if (S_ISLNK(status.st_mode)) {
            lines += head + fs::read_symlink(path).string() + "\n";
        } else if (S_ISREG(status.st_mode)) {
            lines += head + sha256Hex(readFile(path, 1U << 30)).substr(0, 12) + "\n";
        }
    }
    return lines;
}

} // namespace nodgate::test
