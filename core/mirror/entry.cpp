#include "core/mirror/entry.h"

#include <endian.h>
#include <sodium.h>

#include <array>

namespace nodgate::mirror {

void putEntry(Wire& wire, const Entry& entry) {
    wire.put(static_cast<std::uint64_t>(entry.kind)).put(entry.mode).put(entry.size);
    wire.put(static_cast<std::uint64_t>(entry.mtimeNs)).put(entry.stamp).put(entry.racy ? 1 : 0);
}

Entry takeEntry(Wire& wire) {
    Entry entry{.kind = static_cast<Kind>(wire.number(static_cast<std::uint64_t>(Kind::Closed))),
                .mode = static_cast<std::uint32_t>(wire.number(07777) & 0777),
                .size = wire.number(INT64_MAX),
                .mtimeNs = static_cast<std::int64_t>(wire.number(INT64_MAX)),
                .stamp = wire.number(),
                .racy = wire.number(1) != 0};
    if (entry.kind == Kind::Link && entry.size >= PATH_MAX) {
        throw malformed("a symlink that is too long");
    }
    entry.mode |= entry.kind == Kind::Folder ? 0700 : 0;
    entry.mode |= entry.kind == Kind::File ? 0400 : 0;
    entry.size = entry.hasContent() ? entry.size : 0;
    return entry;
}

std::string takePath(Wire& wire) {
    std::string path = wire.text(maxPathBytes);
    std::size_t depth = 0;
    for (std::size_t start = 0; start <= path.size();) {
        const std::size_t end = std::min(path.find('/', start), path.size());
        const std::string_view name = std::string_view(path).substr(start, end - start);
        if (name.empty() || name == "." || name == ".." || name.size() > maxNameBytes ||
            name.find('\0') != std::string_view::npos || ++depth > maxDepth) {
            throw malformed("a path that is not allowed");
        }
        start = end + 1;
    }
    return path;
}

std::string parentOf(const std::string& path) {
    const std::size_t slash = path.rfind('/');
    return path.substr(0, slash == std::string::npos ? 0 : slash);
}

std::string sizeInWords(std::uint64_t bytes) {
    if (bytes >= std::uint64_t{8} << 30) {
        return std::to_string(bytes >> 30) + " GiB";
    }
    return bytes >= 1U << 20 ? std::to_string(bytes >> 20) + " MiB" : std::to_string(bytes) + " bytes";
}

void Tally::add(const std::string& path, const Entry& entry) {
    const auto tooMuch = [this](const std::string& limit) {
        return refused(m_folder + " holds more than " + limit + ", which is the most that is mirrored",
                       "Delete generated files there.");
    };
    if (++m_names > m_limits.names) {
        throw tooMuch(std::to_string(m_limits.names) + " names");
    }
    m_pathBytes += path.size();
    if (m_pathBytes > m_limits.pathBytes) {
        throw tooMuch(sizeInWords(m_limits.pathBytes) + " of paths");
    }
    m_bytes += entry.size > m_limits.fileBytes ? 0 : entry.size; // Such a file is left out.
    if (m_bytes > m_limits.totalBytes) {
        throw tooMuch(sizeInWords(m_limits.totalBytes));
    }
}

std::uint64_t shortHash(const void* bytes, std::size_t size) {
    static constexpr std::array<unsigned char, crypto_shorthash_KEYBYTES> key{};
    std::uint64_t hash = 0;
    static_assert(sizeof hash == crypto_shorthash_BYTES);
    crypto_shorthash(reinterpret_cast<unsigned char*>(&hash), static_cast<const unsigned char*>(bytes), size,
                     key.data());
    return le64toh(hash);
}

std::size_t Buckets::of(const std::string& path) const {
    return shortHash(path.data(), path.size()) % sums.size();
}

void Buckets::add(const std::string& path, const Entry& entry) {
    const std::uint64_t name = shortHash(path.data(), path.size());
    const std::array<std::uint64_t, 4> parts{htole64(name), htole64(static_cast<std::uint64_t>(entry.kind)),
                                             htole64(entry.mode), htole64(entry.stamp)};
    sums[name % sums.size()] += shortHash(parts.data(), sizeof parts);
}

} // namespace nodgate::mirror
