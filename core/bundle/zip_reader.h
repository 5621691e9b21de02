#pragma once

#include "core/base/fd.h"
#include "core/base/files.h"
#include "core/bundle/format.h"

#include <map>

namespace nodgate::bundle {

/// Reads a zip only if it has one meaning.
///
/// A zip lists its entries twice, and tools differ in which list they believe. libarchive never
/// compares the two names, so a forger could show it one file and `unzip` another. Here the lists
/// must agree, and no byte may lie outside an entry.
///
/// A fault in the zip throws a refusal; a file that cannot be read throws a bad-input Error.
class ZipReader {
public:
    struct Entry {
        std::string name;
        std::uint64_t flags = 0;
        std::uint64_t method = 0;
        std::uint64_t crc = 0;
        std::uint64_t packedSize = 0;
        std::uint64_t size = 0;
        std::uint64_t headerOffset = 0;
        std::uint64_t dataOffset = 0;
    };

    explicit ZipReader(const fs::path& file);

    const std::map<std::string, Entry>& entries() const { return m_entries; }
    /// Never gives more than `entry.size` bytes.
    void read(const Entry& entry, const Sink& sink) const;

private:
    struct Directory {
        std::uint64_t count;
        std::uint64_t size;
        std::uint64_t offset;
    };

    Directory findDirectory() const;
    void readDirectory(const Directory& directory);
    void checkLayout(std::uint64_t directoryOffset);
    void checkLocalHeader(Entry& entry, std::uint64_t end) const;
    void readPacked(const Entry& entry, const Sink& sink) const;
    void inflateEntry(const Entry& entry, const Sink& sink) const;
    std::string bytesAt(std::uint64_t offset, std::uint64_t size) const;

    fs::path m_path;
    Fd m_file;
    std::uint64_t m_size = 0;
    std::map<std::string, Entry> m_entries;
};

} // namespace nodgate::bundle
