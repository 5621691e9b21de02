#include "core/review/overlay.h"

namespace nodgate::review {
namespace {

/// What a sparse checkout leaves out of the user's tree is not deleted.
std::set<std::string> sparsePaths(const Source& user) {
    std::set<std::string> paths;
    Index index;
    const fs::path file = user.gitFolder / "index";
    if (fs::is_regular_file(file) && git_index_open(index.out(), file.c_str()) == 0) {
        for (std::size_t i = 0; i < git_index_entrycount(index); ++i) {
            const git_index_entry* entry = git_index_get_byindex(index, i);
            if ((entry->flags_extended & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0) {
                paths.insert(entry->path);
            }
        }
    }
    return paths;
}

} // namespace

Overlay::Overlay(const Workspace& workspace, const Store& store, Draft& draft, const Oid& userTree)
    : m_read(draft.reader()), m_outOfBounds(workspace, store),
      m_attributes(store, Oid::fromHex(workspace.baseTree)),
      m_unseen(differences(m_read, userTree, Oid::fromHex(workspace.baseTree))) {
    const bool inPlace = workspace.mode == Mode::InPlace;
    const std::set<std::string> sparse = inPlace ? sparsePaths(draft.user()) : std::set<std::string>();
    for (const auto& [path, own] : differences(m_read, Oid::fromHex(workspace.baseTree), userTree)) {
        // In place, a submodule shows as plain files.
        if (own && (m_outOfBounds.covers(path, own->isSubmodule()) || (inPlace && own->isSubmodule()))) {
            m_pinned[path] = *own;
        } else if (sparse.contains(path) && !m_unseen[path]) {
            m_unseen.erase(path);
        }
    }
}

bool Overlay::isPinned(const std::string& path) const {
    for (std::size_t slash = path.find('/'); slash != path.npos; slash = path.find('/', slash + 1)) {
        if (m_pinned.contains(path.substr(0, slash))) {
            return true;
        }
    }
    return m_pinned.contains(path) || holdsAnythingIn(m_pinned, path);
}

Edits Overlay::uncommitted() const {
    Edits edits = m_unseen;
    // Such a file differs from its blob by design. Committed as it is, it may be a decrypted secret.
    for (const std::string& path : filtered(edits)) {
        edits.erase(path);
    }
    screen(edits);
    return edits;
}

std::vector<std::string> Overlay::screen(Edits& edits) const {
    std::vector<std::string> dropped;
    for (const auto& [path, entry] : edits) {
        if (isPinned(path) || m_outOfBounds.covers(path, entry && entry->isSubmodule()) ||
            (entry && isReserved(path, *entry))) {
            dropped.push_back(path);
        }
    }
    for (const std::string& path : dropped) {
        edits.erase(path);
    }
    return dropped;
}

std::vector<std::string> Overlay::filtered(const Edits& edits) const {
    std::vector<std::string> paths = pathsOf(edits);
    std::erase_if(paths,
                  [&](const std::string& path) { return !edits.at(path) || !m_attributes.hasFilter(path); });
    return paths;
}

} // namespace nodgate::review
