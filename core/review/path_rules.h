#pragma once

#include "core/review/trees.h"
#include "core/workspace/patterns.h"
#include "core/workspace/store.h"

namespace nodgate::review {

/// The paths that are not the run's to change: hidden, copied in, or left out at its start.
class OutOfBounds {
public:
    OutOfBounds(const Workspace& workspace, const Store& store)
        : m_hide(workspace.hide), m_omissions(store.omissions()) {}

    bool covers(const std::string& path, bool isSubmodule = false) const;

private:
    Patterns m_hide;
    Omissions m_omissions;
};

/// Whether some file system would take a part of `path` for .git, or one of git's own files would
/// be of the wrong kind. `git fsck` rejects such trees, since a checkout of one can run code.
bool isReserved(const std::string& path, const Entry& entry);
/// Throws for a .gitmodules or .gitattributes whose content `git fsck` may reject.
void requireHarmlessContent(const std::string& path, std::string_view content);

} // namespace nodgate::review
