#pragma once

#include "core/mirror/tree.h"

namespace nodgate::mirror {

constexpr std::size_t pieceBytes = std::size_t{128} << 10;

/// A file or symlink, open for reading. It may change meanwhile: it is read to the size that it had at
/// most, and its entry is then racy.
class Source {
public:
    Source(Tree& tree, const std::string& path);

    /// `Absent` where there is no such content, and `Closed` where it may not be read.
    const Entry& entry() const { return m_entry; }
    std::string digest(const Pulse& pulse);
    /// Sends the entry, the pieces, an empty piece, the digest and whether it is racy.
    Version send(Wire& wire);

private:
    std::string read(const std::function<void(std::string_view)>& piece);

    std::string m_shown;
    Entry m_entry;
    Fd m_file;
    std::string m_target;
};

/// Whether `now`, the entry at `path`, is `version`. It reads the content only where the stamp cannot tell.
bool holds(Tree& tree, const std::string& path, const Entry& now, const Version& version, const Pulse& pulse);

} // namespace nodgate::mirror
