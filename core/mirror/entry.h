#pragma once

#include "core/mirror/limits.h"
#include "core/mirror/wire.h"

#include <map>
#include <vector>

namespace nodgate::mirror {

constexpr std::size_t digestBytes = 16;
constexpr std::size_t maxBuckets = 65536;

/// `Closed` is a folder that cannot be listed. `Absent` also stands for sockets, devices and FIFOs.
enum class Kind : std::uint8_t { Absent, File, Link, Folder, Closed };

struct Entry {
    Kind kind = Kind::Absent;
    /// Never setuid, setgid or sticky. The owner may always read a file, and change a folder.
    std::uint32_t mode = 0;
    std::uint64_t size = 0;
    std::int64_t mtimeNs = 0;
    /// Of a file's or link's inode, size and times. A forged modification time changes it too.
    std::uint64_t stamp = 0;
    /// It is so new that a further write could leave `stamp` as it is.
    bool racy = false;

    bool hasContent() const { return kind == Kind::File || kind == Kind::Link; }
    bool sameShape(const Entry& other) const {
        return kind == other.kind && mode == other.mode && size == other.size;
    }
    /// The stamp where it vouches for the content; else 0, which no file has.
    std::uint64_t proof() const { return racy ? 0 : stamp; }
};

/// By path, so a folder comes before all that it holds.
using Entries = std::map<std::string, Entry>;

/// What a path held when it was last copied.
struct Version {
    Entry entry;        ///< Its `stamp` is a proof().
    std::string digest; ///< Empty where it is not known.
};

void putEntry(Wire& wire, const Entry& entry);
Entry takeEntry(Wire& wire);
/// Throws unless it is relative, within the limits, and free of "", "." and "..".
std::string takePath(Wire& wire);
/// Empty at the top.
std::string parentOf(const std::string& path);

/// Counts a folder's entries, and throws once they pass a limit.
class Tally {
public:
    Tally(const Limits& limits, std::string folder) : m_limits(limits), m_folder(std::move(folder)) {}

    void add(const std::string& path, const Entry& entry);

private:
    Limits m_limits;
    std::string m_folder;
    std::uint64_t m_names = 0;
    std::uint64_t m_pathBytes = 0;
    std::uint64_t m_bytes = 0;
};

/// A listing in brief: paths fall into buckets, and each bucket is one sum. Only the entries of buckets
/// whose sums differ have to travel.
struct Buckets {
    std::vector<std::uint64_t> sums;

    std::size_t of(const std::string& path) const;
    void add(const std::string& path, const Entry& entry);
};

/// A quick hash that is the same on every machine. It is no defence against chosen collisions.
std::uint64_t shortHash(const void* bytes, std::size_t size);
std::string sizeInWords(std::uint64_t bytes);

} // namespace nodgate::mirror
