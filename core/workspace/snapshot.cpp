#include "core/workspace/snapshot.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workspace/index_file.h"
#include "core/workspace/limits.h"
#include "core/workspace/normalizer.h"
#include "core/workspace/notes.h"
#include "core/workspace/stat_cache.h"
#include "core/workspace/submodules.h"

namespace nodgate::workspace {
namespace {

class SnapshotTaker final : Visitor {
public:
    SnapshotTaker(const Workspace& workspace, const Store& store)
        : m_store(store), m_top(Folder::openTop(workspace.root)), m_inPlace(workspace.mode == Mode::InPlace),
          m_base(listTree(store.repository(), Oid::fromHex(workspace.baseTree))), m_hide(workspace.hide),
          m_omissions(store.omissions()), m_cache(store.statCacheFile()), m_normalizer(store) {
        if (!workspace.forkTree.empty()) {
            m_forked = listTree(store.repository(), Oid::fromHex(workspace.forkTree));
        }
    }

    Snapshot run(const fs::path& gitFolder) {
        m_gitFolder = gitFolder;
        walk(m_top, Patterns::fromFile(readFile(m_store.ignoreFile(), maxIndexBytes)), *this);
        m_cache.save();
        const auto sink = [this](git_object_t type, std::string_view content) { return keep(type, content); };
        return {writeTree(m_files, sink), m_leftOut.warnings(), std::move(m_skipped)};
    }

private:
    bool wants(const Found& found) override {
        if (found.isFolder() && keepSubmodule(found)) {
            return false;
        }
        if (found.ignored && !isTracked(found)) {
            return false;
        }
        const bool omitted = !m_omissions.empty() && m_omissions.contains(found.label());
        if (m_inPlace) {
            return !omitted;
        }
        // The user's tree may hold a file there, and then the patch would not apply.
        if (omitted || m_hide.verdict(found.path, found.isFolder()).value_or(false)) {
            m_leftOut.add(found.label(), "the policy hides the path");
            return false;
        }
        return true;
    }

    /// Which commit a submodule is at lies in its .git, and that is never opened.
    bool keepSubmodule(const Found& found) {
        const Entry* before = findEntry(m_base, found.path);
        if (before == nullptr || !before->isSubmodule()) {
            return false;
        }
        m_files[found.path] = *before;
        if (const auto inner = found.folder.open(found.name);
            inner && submoduleChanged(m_store, found.path, *inner)) {
            m_leftOut.add(found.label(), "a submodule's files belong to another repository");
        }
        return true;
    }

    /// The agent's index can only bring ignored files into the diff, never keep a file out.
    bool isTracked(const Found& found) {
        const auto listedIn = [&found](const Listing& listing) {
            return listing.contains(found.path) || (found.isFolder() && holdsAnythingIn(listing, found.path));
        };
        if (!m_staged) {
            const std::optional<Folder> git =
                fs::is_directory(m_gitFolder) ? Folder::openTop(m_gitFolder) : m_top.open(".git");
            m_staged = git ? readIndex(*git) : Listing();
        }
        return listedIn(m_base) || listedIn(m_forked) || listedIn(*m_staged);
    }

    void attributes(const std::string& path, const std::string& text) override {
        m_normalizer.addAttributes(path, text);
    }

    bool visit(const Found& found) override {
        std::optional<Oid> blob = m_cache.find(found);
        if (!blob) {
            const Entry* before = findEntry(m_base, found.path);
            requireSize(found, before);
            const std::optional<std::string> content = m_normalizer.read(found, before);
            if (!content) {
                return false;
            }
            blob = keep(GIT_OBJECT_BLOB, *content);
            if (content->size() > maxFileBytes && !(before != nullptr && before->id == *blob)) {
                throw tooLarge(found);
            }
            m_cache.remember(found, *blob);
        }
        m_files.emplace_hint(m_files.end(), found.path, Entry{modeOf(found), *blob});
        return true;
    }

    /// What cannot be read has not been deleted.
    void skipped(const std::string& path, const std::string& reason) override {
        m_leftOut.add(path, reason);
        m_skipped.push_back(path);
        if (const Entry* before = findEntry(m_base, path)) {
            m_files[path] = *before;
        }
        m_files.insert(m_base.lower_bound(path + '/'), m_base.lower_bound(path + char{'/' + 1}));
    }

    /// A large file from the base may have been touched and no more, so it is worth a read.
    void requireSize(const Found& found, const Entry* before) const {
        std::size_t size = 0;
        git_object_t type = GIT_OBJECT_ANY;
        if (found.size() > maxFileBytes &&
            (before == nullptr ||
             git_odb_read_header(&size, &type, m_store.objects(), &before->id.raw) != 0 ||
             size != found.size())) {
            throw tooLarge(found);
        }
    }

    static Error tooLarge(const Found& found) {
        return refused(revealed(found.path) + " is larger than the limit of " + inMebibytes(maxFileBytes) +
                           " for a changed file",
                       "Delete it from the workspace, or list it in .gitignore there.");
    }

    Oid keep(git_object_t type, std::string_view content) {
        Oid id = Oid::of(type, content);
        if (git_odb_exists_ext(m_store.objects(), &id.raw, GIT_ODB_LOOKUP_NO_REFRESH) == 1) {
            return id;
        }
        m_newBytes += content.size();
        if (m_newBytes > maxSnapshotBytes) {
            throw refused("the changed files are larger than the limit of " + inMebibytes(maxSnapshotBytes),
                          "List generated folders in the workspace's .gitignore.");
        }
        check(git_odb_write(&id.raw, m_store.objects(), content.data(), content.size(), type),
              "store a snapshot");
        return id;
    }

    const Store& m_store;
    Folder m_top;
    bool m_inPlace;
    Listing m_base;
    Listing m_forked;
    Patterns m_hide;
    Omissions m_omissions;
    StatCache m_cache;
    Normalizer m_normalizer;
    std::optional<Listing> m_staged;
    Listing m_files;
    LeftOut m_leftOut;
    std::vector<std::string> m_skipped;
    fs::path m_gitFolder;
    std::size_t m_newBytes = 0;
};

} // namespace

Snapshot takeSnapshot(const Workspace& workspace, const Store& store, const fs::path& gitFolder) {
    return SnapshotTaker(workspace, store).run(gitFolder);
}

} // namespace nodgate::workspace
