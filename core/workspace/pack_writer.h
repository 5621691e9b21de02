#pragma once

#include "core/base/fd.h"
#include "core/workspace/listing.h"

#include <boost/unordered/unordered_flat_map.hpp>

namespace nodgate::workspace {

/// Writes one pack and its index, as gitformat-pack(5) describes them. libgit2's pack builder
/// cannot take entries that are packed already: it searches a whole history for deltas again.
class PackWriter {
public:
    explicit PackWriter(const fs::path& objectFolder);

    bool has(const Oid& id) const { return m_places.contains(id); }
    Oid add(git_object_t type, std::string_view content);
    /// Adds an object whose name is known.
    void add(const Oid& id, git_object_t type, std::string_view content);
    /// Adds an entry as a pack holds it, header and all.
    void addEntry(const Oid& id, std::string_view entry);
    ObjectSink sink();
    /// Puts the pack where git finds it.
    void finish();

private:
    struct Place {
        std::uint64_t offset;
        std::uint32_t checksum;
    };

    void flush();
    std::string index(std::string_view packDigest) const;

    fs::path m_draft;
    Fd m_file;
    std::string m_pending;
    std::uint64_t m_size = 0;
    boost::unordered_flat_map<Oid, Place, OidHash> m_places;
};

/// The CRC-32 that a pack's index holds for each entry.
std::uint32_t entryChecksum(std::string_view entry);

} // namespace nodgate::workspace
