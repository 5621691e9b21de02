#include "core/mirror/wire.h"

#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#include <zstd.h>

#include <algorithm>
#include <cerrno>

namespace nodgate::mirror {
namespace {

constexpr std::size_t bufferBytes = std::size_t{128} << 10;
/// Bounds the memory that the other end can make the decoder take.
constexpr int largestWindowLog = 23;
constexpr std::size_t maxCauseBytes = 400;
constexpr const char* linkRemedy = "Check the link to the far machine, and try again.";

Error cut() {
    return refused("the link was cut while files were being copied", linkRemedy);
}

} // namespace

struct Wire::Codec {
    std::unique_ptr<ZSTD_CCtx, std::size_t (*)(ZSTD_CCtx*)> packer{ZSTD_createCCtx(), ZSTD_freeCCtx};
    std::unique_ptr<ZSTD_DCtx, std::size_t (*)(ZSTD_DCtx*)> unpacker{ZSTD_createDCtx(), ZSTD_freeDCtx};
    std::string outgoing = std::string(bufferBytes, '\0');
    std::string incoming = std::string(bufferBytes, '\0');
    ZSTD_inBuffer unread{incoming.data(), 0, 0};
};

Error malformed(const std::string& what) {
    return refused("the other end of the file mirror sent " + what,
                   "Stop the run: its machine is faulty, or has been tampered with.");
}

Wire::Wire(int in, int out, int silenceMs)
    : m_in(in), m_out(out), m_silenceMs(silenceMs), m_codec(std::make_unique<Codec>()),
      m_plain(bufferBytes, '\0') {
    if (!m_codec->packer || !m_codec->unpacker) {
        throw std::bad_alloc();
    }
    ZSTD_DCtx_setParameter(m_codec->unpacker.get(), ZSTD_d_windowLogMax, largestWindowLog);
}

Wire::~Wire() = default;

Wire& Wire::put(std::uint64_t number) {
    for (; number >= 0x80; number >>= 7) {
        m_pending += static_cast<char>(number | 0x80);
    }
    m_pending += static_cast<char>(number);
    return *this;
}

Wire& Wire::putText(std::string_view text) {
    put(text.size());
    m_pending += text;
    if (m_pending.size() >= bufferBytes) {
        compress(false);
    }
    return *this;
}

void Wire::flush() {
    compress(true);
    m_flushed = std::chrono::steady_clock::now();
}

void Wire::keepAlive() {
    if (std::chrono::steady_clock::now() - m_flushed > std::chrono::seconds(5)) {
        put(Tag::Alive).flush();
    }
}

void Wire::compress(bool all) {
    ZSTD_inBuffer input{m_pending.data(), m_pending.size(), 0};
    for (bool more = true; more;) {
        ZSTD_outBuffer output{m_codec->outgoing.data(), bufferBytes, 0};
        const std::size_t left = ZSTD_compressStream2(m_codec->packer.get(), &output, &input,
                                                      all ? ZSTD_e_flush : ZSTD_e_continue);
        if (ZSTD_isError(left) != 0) {
            throw refused(std::string("cannot compress files: ") + ZSTD_getErrorName(left));
        }
        write({m_codec->outgoing.data(), output.pos});
        more = input.pos < input.size || (all && left != 0);
    }
    m_pending.clear();
}

void Wire::wait(int fd, short event) const {
    pollfd watched{fd, event, 0};
    if (::poll(&watched, 1, m_silenceMs) == 0) {
        throw refused("the far machine was silent for " + std::to_string(m_silenceMs / 1000) +
                          " s while files were being copied",
                      linkRemedy);
    }
}

void Wire::write(std::string_view bytes) {
    while (!bytes.empty()) {
        ssize_t count = ::send(m_out, bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (count < 0 && errno == ENOTSOCK) {
            count = ::write(m_out, bytes.data(), bytes.size());
        }
        if (count >= 0) {
            bytes.remove_prefix(static_cast<std::size_t>(count));
        } else if (errno == EAGAIN) {
            wait(m_out, POLLOUT);
        } else if (errno != EINTR) {
            throw cut();
        }
    }
}

std::size_t Wire::read() {
    for (;;) {
        wait(m_in, POLLIN);
        ssize_t count = ::recv(m_in, m_codec->incoming.data(), bufferBytes, MSG_DONTWAIT);
        if (count < 0 && errno == ENOTSOCK) {
            count = ::read(m_in, m_codec->incoming.data(), bufferBytes);
        }
        if (count >= 0 || (errno != EINTR && errno != EAGAIN)) {
            return static_cast<std::size_t>(std::max<ssize_t>(count, 0));
        }
    }
}

void Wire::drain() {
    while (read() > 0) {
    }
}

bool Wire::fill() {
    ZSTD_inBuffer& unread = m_codec->unread;
    for (;;) {
        ZSTD_outBuffer output{m_plain.data(), bufferBytes, 0};
        if (ZSTD_isError(ZSTD_decompressStream(m_codec->unpacker.get(), &output, &unread)) != 0) {
            throw malformed("bytes that cannot be unpacked");
        }
        if (output.pos > 0) {
            m_read = 0;
            m_filled = output.pos;
            return true;
        }
        if (unread.pos == unread.size) {
            unread = {m_codec->incoming.data(), read(), 0};
            if (unread.size == 0) {
                return false;
            }
        }
    }
}

void Wire::need() {
    if (atEnd()) {
        throw cut();
    }
}

std::uint64_t Wire::number(std::uint64_t most) {
    std::uint64_t value = 0;
    for (unsigned shift = 0; shift < 64; shift += 7) {
        need();
        const auto byte = static_cast<unsigned char>(m_plain[m_read++]);
        value |= std::uint64_t{byte & 0x7FU} << shift;
        if (value > most) {
            break;
        }
        if (byte < 0x80) {
            return value;
        }
    }
    throw malformed("a number that is out of range");
}

std::string Wire::text(std::size_t most) {
    const std::size_t size = number(most);
    std::string bytes;
    while (bytes.size() < size) {
        need();
        const std::size_t count = std::min(size - bytes.size(), m_filled - m_read);
        bytes.append(m_plain, m_read, count);
        m_read += count;
    }
    return bytes;
}

Tag Wire::tag() {
    for (;;) {
        const auto next = static_cast<Tag>(number(static_cast<std::uint64_t>(Tag::Failed)));
        if (next == Tag::Failed) {
            std::string cause = text(bufferBytes).substr(0, maxCauseBytes);
            std::ranges::replace_if(
                cause, [](char each) { return each < ' ' || each > '~'; }, '?');
            throw refused("the far machine says: " + cause);
        }
        if (next != Tag::Alive) {
            return next;
        }
    }
}

} // namespace nodgate::mirror
