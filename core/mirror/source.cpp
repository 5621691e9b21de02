#include "core/mirror/source.h"

#include <fcntl.h>
#include <sodium.h>
#include <unistd.h>

#include <cerrno>

namespace nodgate::mirror {

Source::Source(Tree& tree, const std::string& path) : m_shown(tree.show(path)), m_entry(tree.look(path)) {
    if (!m_entry.hasContent()) {
        m_entry = {};
        return;
    }
    const Tree::Place at = tree.place(path);
    if (m_entry.kind == Kind::Link) {
        m_target.resize(PATH_MAX - 1);
        const ssize_t size = ::readlinkat(at.folder, at.name.c_str(), m_target.data(), m_target.size());
        m_target.resize(static_cast<std::size_t>(std::max<ssize_t>(size, 0)));
        m_entry.size = m_target.size();
        m_entry = size > 0 ? m_entry : Entry();
        return;
    }
    const std::int64_t seenNs = clockNs();
    m_file.reset(
        ::openat(at.folder, at.name.c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY | O_CLOEXEC));
    struct stat status {};
    if (!m_file || ::fstat(m_file.get(), &status) != 0) {
        m_entry = {.kind = errno == ENOENT || errno == ELOOP || errno == ENXIO ? Kind::Absent : Kind::Closed};
    } else {
        m_entry = S_ISREG(status.st_mode) ? entryOf(status, seenNs) : Entry();
    }
}

std::string Source::read(const std::function<void(std::string_view)>& piece) {
    // It chooses the fastest code for this processor.
    [[maybe_unused]] static const int initialised = sodium_init();
    crypto_generichash_state state;
    crypto_generichash_init(&state, nullptr, 0, digestBytes);
    const auto take = [&](std::string_view bytes) {
        crypto_generichash_update(&state, reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size());
        piece(bytes);
    };
    if (m_entry.kind == Kind::Link) {
        take(m_target);
    } else {
        std::string buffer(std::min<std::uint64_t>(m_entry.size, pieceBytes), '\0');
        std::uint64_t offset = 0;
        while (offset < m_entry.size) {
            const ssize_t count = ::pread(m_file.get(), buffer.data(),
                                          std::min<std::uint64_t>(buffer.size(), m_entry.size - offset),
                                          static_cast<off_t>(offset));
            if (count > 0) {
                take({buffer.data(), static_cast<std::size_t>(count)});
                offset += static_cast<std::uint64_t>(count);
            } else if (count == 0) {
                break;
            } else if (errno != EINTR) {
                throw systemError("cannot read " + m_shown);
            }
        }
        struct stat status {};
        m_entry.racy = m_entry.racy || offset != m_entry.size || ::fstat(m_file.get(), &status) != 0 ||
                       entryOf(status, 0).stamp != m_entry.stamp;
        m_entry.size = offset;
    }
    std::string digest(digestBytes, '\0');
    crypto_generichash_final(&state, reinterpret_cast<unsigned char*>(digest.data()), digest.size());
    return digest;
}

std::string Source::digest(const Pulse& pulse) {
    return read([&pulse](std::string_view) { pulse(); });
}

Version Source::send(Wire& wire) {
    putEntry(wire, m_entry);
    auto flushed = std::chrono::steady_clock::now();
    const std::string digest = read([&](std::string_view piece) {
        wire.putText(piece);
        // A long run of zeros packs into nothing, and would pass for silence.
        if (const auto now = std::chrono::steady_clock::now(); now - flushed > std::chrono::seconds(5)) {
            wire.flush();
            flushed = now;
        }
    });
    wire.putText({}).putText(digest).put(m_entry.racy ? 1 : 0);
    Version sent{m_entry, digest};
    sent.entry.stamp = m_entry.proof();
    return sent;
}

bool holds(Tree& tree, const std::string& path, const Entry& now, const Version& version,
           const Pulse& pulse) {
    if (!now.sameShape(version.entry)) {
        return false;
    }
    if (!now.hasContent() || now.stamp == version.entry.stamp) {
        return true;
    }
    Source source(tree, path);
    return !version.digest.empty() && source.entry().sameShape(now) && source.digest(pulse) == version.digest;
}

} // namespace nodgate::mirror
