#include "core/workspace/own_tree.h"

#include "core/workspace/clone.h"
#include "core/workspace/copy_in.h"
#include "core/workspace/in_place.h"
#include "core/workspace/lfs.h"
#include "core/workspace/notes.h"
#include "core/workspace/pack_copy.h"
#include "core/workspace/stat_cache.h"
#include "core/workspace/submodules.h"
#include "core/workspace/worktree.h"

#include <future>

namespace nodgate::workspace {
namespace {

/// Tells the stat cache what a fresh checkout holds, so that the first diff need not read it all.
class CheckoutRecorder final : public Visitor {
public:
    CheckoutRecorder(const Listing& files, StatCache& cache) : m_files(files), m_cache(cache) {}

    bool wants(const Found& found) override {
        return !found.isFolder() || holdsAnythingIn(m_files, found.path);
    }
    void attributes(const std::string&, const std::string&) override {}
    void skipped(const std::string&, const std::string&) override {}
    bool visit(const Found& found) override {
        if (const Entry* entry = findEntry(m_files, found.path)) {
            m_cache.remember(found, entry->id);
        }
        return true;
    }

private:
    const Listing& m_files;
    StatCache& m_cache;
};

class OwnTreeMaker {
public:
    OwnTreeMaker(const Request& request, const Source& source, const Store& store, Workspace& workspace)
        : m_request(request), m_source(source), m_store(store), m_workspace(workspace) {}

    Plan run(const std::vector<ChangedPath>& changed) {
        fillStore(changed);
        setRules();
        fs::create_directories(m_workspace.root);
        const bool isClone = m_workspace.mode == Mode::Clone;
        // Until it is awaited, that thread alone uses the source's handle and changes the workspace.
        std::future<void> cloning = std::async(std::launch::async, [this, isClone] {
            if (isClone) {
                makeClone(m_source, m_plan, m_store.objectFolder(), m_workspace);
            }
        });
        const Checkout checkout(*m_plan.working, {m_workspace.root, m_store.objectFolder(), m_source.top},
                                m_store);
        cloning.get();
        addTheRest(checkout);

        std::future<void> recording = std::async(std::launch::async, [this] { recordCheckout(); });
        if (isClone) {
            checkout.writeIndex(m_workspace.root / ".git/index", *m_plan.staged);
        } else {
            linkWorktree(m_source, m_plan, checkout, m_request.run, m_workspace);
            warnOfHistory();
        }
        recording.get();
        return std::move(m_plan);
    }

private:
    void fillStore(const std::vector<ChangedPath>& changed) {
        PackWriter pack(m_store.objectFolder());
        m_plan = makePlan(m_request, m_source, changed, pack.sink());
        m_workspace.warnings.insert(m_workspace.warnings.end(), m_plan.warnings.begin(),
                                    m_plan.warnings.end());
        const auto copy = [&pack](const std::set<SharedListing>& listings,
                                  const std::vector<fs::path>& folders, git_odb* objects) {
            OidSet blobs;
            for (const SharedListing& files : listings) {
                collectBlobs(*files, blobs);
            }
            copyObjects(pack, blobs, folders, objects);
        };
        if (m_request.fork) {
            const Store parent(m_request.fork->workspace.store);
            copy({m_plan.base, m_plan.working}, {parent.objectFolder()}, parent.objects());
            m_workspace.forkTree = writeTree(*m_plan.working, pack.sink()).hex();
        }
        copy({m_plan.committed, m_plan.base}, m_source.objectFolders, objectsOf(m_source.repository));
        m_workspace.headTree = writeTree(*m_plan.committed, pack.sink()).hex();
        m_workspace.baseTree = m_plan.base == m_plan.committed ? m_workspace.headTree
                                                               : writeTree(*m_plan.base, pack.sink()).hex();
        pack.finish();
    }

    void setRules() const {
        if (m_workspace.mode == Mode::Worktree) {
            copySettings(m_source, m_store); // git inside goes by the user's settings.
        }
        Omissions omissions = m_plan.copiedRoots;
        std::string ignored = readOptionalFile(m_store.ignoreFile());
        for (const std::string& path : m_plan.copiedRoots) {
            ignored += '\n' + literalPattern(path);
        }
        for (const auto& [file, entry] : m_plan.hidden) {
            // A new file in place of a hidden file's folder would keep the patch from applying.
            for (fs::path path = file; !path.empty(); path = path.parent_path()) {
                omissions.insert(path);
            }
            omissions.insert(file + '/');
        }
        m_store.setOmissions(omissions);
        writeFile(m_store.ignoreFile(), ignored);
    }

    /// Submodules, and files that git does not track.
    void addTheRest(const Checkout& checkout) {
        std::vector<std::string> pointersOnly = checkout.lfsMissing();
        for (const Submodule& submodule : m_plan.submodules) {
            const fs::path root = m_workspace.root / submodule.path;
            const Checkout inner(submodule.files,
                                 {root, submodule.source.objectFolders.at(0), submodule.source.top}, m_store);
            // Its commit names its hidden files, so with any of those it is plain files alone.
            if (submodule.whole) {
                cloneSubmodule(submodule, root);
                inner.writeIndex(root / ".git/index", submodule.files);
            }
            for (const std::string& path : inner.lfsMissing()) {
                pointersOnly.push_back(submodule.path + '/' + path);
            }
        }
        if (!pointersOnly.empty()) {
            m_workspace.warnings.push_back("Files in Git LFS are pointers in the run, not their content: " +
                                           namePaths(pointersOnly) + '.');
        }
        LfsFiles::save(m_store, checkout.lfsPointers());
        copyIn(m_source.top, m_workspace.root, m_plan.copied, m_workspace.warnings);
        stampSubmodules(m_store, m_workspace.root, m_plan.submodules);
    }

    void recordCheckout() const {
        StatCache cache(m_store.statCacheFile());
        CheckoutRecorder recorder(*m_plan.working, cache);
        walk(Folder::openTop(m_workspace.root), {}, recorder);
        cache.save();
    }

    void warnOfHistory() {
        if (!m_workspace.hide.empty()) {
            m_workspace.warnings.emplace_back(
                "files.hide keeps files out of the worktree and the diff, but the repository's history and "
                "your own tree stay readable. Use the sandbox to withhold them.");
        }
    }

    const Request& m_request;
    const Source& m_source;
    const Store& m_store;
    Workspace& m_workspace;
    Plan m_plan;
};

} // namespace

Plan makeOwnTree(const Request& request, const Source& source, const std::vector<ChangedPath>& changed,
                 const Store& store, Workspace& workspace) {
    return OwnTreeMaker(request, source, store, workspace).run(changed);
}

} // namespace nodgate::workspace
