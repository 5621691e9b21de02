#pragma once

#include "core/review/limits.h"
#include "core/review/trees.h"
#include "core/workspace/folder.h"

namespace nodgate::review {

/// Reads loose and packed objects that an agent may have forged. libgit2 cannot serve: it follows
/// symlinks and alternates, waits on a FIFO, maps files that may shrink, and unpacks any size.
class AgentObjects {
public:
    explicit AgentObjects(Folder objects) : m_folder(std::move(objects)) {}

    /// Throws unless it finds content of this type that hashes to `id`, within the limits.
    std::string read(const Oid& id, git_object_t type);

private:
    std::optional<std::string> readLoose(const Oid& id);
    std::optional<std::string> readPacked(const Oid& id);
    std::string unpack(const Fd& index, const Fd& pack, std::uint64_t offset);
    std::string inflateAt(const Fd& file, std::uint64_t offset);
    void spend(std::size_t bytes);

    Folder m_folder;
    std::size_t m_spent = 0;
};

} // namespace nodgate::review
