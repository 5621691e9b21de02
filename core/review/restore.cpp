#include "core/base/error.h"
#include "core/review/attributes.h"
#include "core/review/durability.h"
#include "core/review/path_rules.h"
#include "core/review/saved_commits.h"
#include "core/review/snapshots.h"
#include "core/review/tree_writer.h"
#include "core/workspace/lfs.h"
#include "core/workspace/notes.h"
#include "core/workspace/user_file.h"

namespace nodgate::review {
namespace {

class Restorer {
public:
    Restorer(const Workspace& workspace, const GitFolders& folders, const Store& store, const Oid& target)
        : m_workspace(workspace), m_folders(folders), m_store(store), m_target(target),
          m_read(readerOf(store.objects())), m_attributes(store, target), m_lfs(store),
          m_writer(workspace.root) {}

    Restored run() {
        const Oid previous = snapshotEverything();
        makeDurable(m_store);
        m_saved = listTree(m_store.repository(), previous);
        const Edits edits = editsFrom(previous);
        requireClearWay(edits);
        for (const auto& [path, entry] : edits) {
            if (!entry) {
                m_writer.erase(path, m_workspace.subdirectory);
            }
        }
        for (const auto& [path, entry] : edits) {
            if (entry) {
                m_writer.write(path, entry->mode, contentFor(path, *entry));
            }
        }
        noteRewind(m_workspace, m_folders, m_store, m_target);
        warnOfLeftovers();
        return {edits.size(), previous.hex(), std::move(m_warnings)};
    }

private:
    /// A snapshot takes what it cannot read for unchanged, so that must be opened first.
    Oid snapshotEverything() {
        std::vector<std::string> tried;
        for (std::size_t round = 0;; ++round) {
            Snapshot snapshot = recordWork(m_workspace, m_folders, m_store);
            if (snapshot.skipped == tried || round == maxFolderDepth) {
                return snapshot.tree;
            }
            tried = std::move(snapshot.skipped);
            for (const std::string& path : tried) {
                m_writer.makeReadable(path);
            }
        }
    }

    Edits editsFrom(const Oid& tree) const {
        const OutOfBounds outOfBounds(m_workspace, m_store);
        Edits edits = differences(m_read, tree, m_target);
        std::erase_if(edits, [&](const auto& edit) {
            return outOfBounds.covers(edit.first) || (edit.second && isReserved(edit.first, *edit.second));
        });
        return edits;
    }

    std::string contentFor(const std::string& path, const Entry& entry) {
        if (!entry.isRegular()) {
            return entry.isSubmodule() ? "" : m_read(entry.id, GIT_OBJECT_BLOB);
        }
        std::string content = m_attributes.checkedOut(path, entry.id);
        const std::optional<LfsPointer> pointer = LfsPointer::parse(content);
        if (!pointer || m_workspace.mode == Mode::InPlace) {
            return content;
        }
        // The store holds only the pointer of an LFS file that came from the user's tree.
        std::optional<UserFile> own =
            readUserFile(m_workspace.repo, path, std::min(pointer->size, maxFileBytes));
        if (own && m_lfs.pointerFor(own->content) == content) {
            return std::move(own->content);
        }
        m_pointers.insert(path);
        return content;
    }

    /// To overwrite what no snapshot holds, such as an ignored file, could not be undone.
    void requireClearWay(const Edits& edits) {
        std::set<std::string> obstacles;
        for (const auto& [path, entry] : edits) {
            if (!entry) {
                continue;
            }
            for (fs::path above = fs::path(path).parent_path(); !above.empty(); above = above.parent_path()) {
                if (isUnsavedFile(above)) {
                    obstacles.insert(above);
                }
            }
            if (isUnsavedFile(path) && !holds(path, contentFor(path, *entry))) {
                obstacles.insert(path);
            } else if (!entry->isSubmodule()) {
                addUnsavedBelow(path, obstacles);
            }
        }
        if (!obstacles.empty()) {
            throw refused("cannot rewind over files that no checkpoint holds: " +
                              namePaths({obstacles.begin(), obstacles.end()}),
                          "Move or delete them in " + m_workspace.root.string() + ", and rewind again.");
        }
    }

    bool isUnsavedFile(const fs::path& path) {
        const std::optional<Folder> parent =
            m_saved.contains(path) ? std::nullopt : m_writer.folder(path.parent_path());
        const std::optional<FileStatus> status = parent ? parent->status(path.filename()) : std::nullopt;
        return status && (S_ISREG(status->st_mode) || S_ISLNK(status->st_mode));
    }

    bool holds(const fs::path& path, const std::string& content) {
        const std::optional<Folder> parent = m_writer.folder(path.parent_path());
        return parent && (parent->read(path.filename(), content.size()) == content ||
                          parent->readLink(path.filename()) == content);
    }

    void addUnsavedBelow(const fs::path& path, std::set<std::string>& obstacles) {
        const std::optional<Folder> folder = m_writer.folder(path);
        for (const std::string& name : folder ? folder->names() : std::vector<std::string>()) {
            const fs::path inner = path / name;
            if (isUnsavedFile(inner) || name == ".git" ||
                std::distance(inner.begin(), inner.end()) > std::ptrdiff_t{maxFolderDepth}) {
                obstacles.insert(inner);
                return;
            }
            addUnsavedBelow(inner, obstacles);
        }
    }

    void warnOfLeftovers() {
        if (!m_pointers.empty()) {
            m_warnings.push_back("Restored as LFS pointers, since your tree lacks their content: " +
                                 namePaths({m_pointers.begin(), m_pointers.end()}) + '.');
        }
        const Edits left = editsFrom(takeSnapshot(m_workspace, m_store, m_folders.own).tree);
        if (!left.empty()) {
            m_warnings.push_back("These still differ from the checkpoint, since they are or were ignored: " +
                                 namePaths(pathsOf(left)) + '.');
        }
    }

    const Workspace& m_workspace;
    const GitFolders& m_folders;
    const Store& m_store;
    Oid m_target;
    ObjectReader m_read;
    Attributes m_attributes;
    LfsFiles m_lfs;
    TreeWriter m_writer;
    std::set<std::string> m_pointers;
    Listing m_saved;
    std::vector<std::string> m_warnings;
};

} // namespace

Restored restore(const Workspace& workspace, const std::string& tree, const Confine& confine) {
    requireStore(workspace, "rewind");
    startLibgit2();
    forgetUserSettings();
    const GitFolders folders = GitFolders::of(workspace);
    Access access{folders.readableWith(workspace.root), {workspace.root, workspace.store}};
    if (!LfsFiles(Store(workspace.store)).empty()) {
        access.read.push_back(workspace.repo);
    }
    confine(access);
    const Store store(workspace.store);
    return Restorer(workspace, folders, store, storedTree(store.objects(), tree)).run();
}

} // namespace nodgate::review
