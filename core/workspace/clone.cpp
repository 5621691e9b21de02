#include "core/workspace/clone.h"

#include "core/workspace/history.h"
#include "core/workspace/notes.h"
#include "core/workspace/pack_copy.h"
#include "core/workspace/stat_cache.h"

#include <ctime>

namespace nodgate::workspace {
namespace {

constexpr const char* neutralName = "nodgate";
constexpr const char* neutralEmail = "nodgate@localhost";

/// Tells the stat cache what a fresh checkout holds, so that the first diff need not read it all.
class CheckoutRecorder final : public Visitor {
public:
    CheckoutRecorder(const Listing& files, StatCache& cache) : m_files(files), m_cache(cache) {}

    bool wants(const Found&) override { return true; }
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

class Cloner {
public:
    Cloner(const Source& source, const Store& store, Workspace& workspace)
        : m_source(source), m_store(store), m_workspace(workspace), m_git(workspace.root / ".git"),
          m_hide(workspace.hide) {}

    void run() {
        listVisibleFiles();
        initialise();
        if (m_source.head) {
            const std::optional<History> history = readHistory(m_source, m_hide);
            setHead(history ? copyHistory(*history) : commitAfresh());
            checkOut();
            warnOfLfs();
        }
        PackWriter pack(m_store.objectFolder());
        m_workspace.baseTree = packFiles(pack, {m_git / "objects"}).hex();
        pack.finish();
    }

private:
    void warn(std::string sentence) { m_workspace.warnings.push_back(std::move(sentence)); }

    void listVisibleFiles() {
        Omissions blocked;
        std::vector<std::string> submodules;
        m_files = m_source.head ? listTree(m_source.repository, m_source.headTree()) : Listing();
        for (auto file = m_files.begin(); file != m_files.end();) {
            if (m_hide.covers(file->first, file->second.isSubmodule())) {
                // A new file in place of a hidden file's folder would keep the patch from applying.
                for (fs::path path = file->first; !path.empty(); path = path.parent_path()) {
                    blocked.insert(path);
                }
                blocked.insert(file->first + '/');
                file = m_files.erase(file);
                continue;
            }
            if (file->second.isSubmodule()) {
                submodules.push_back(file->first);
            }
            ++file;
        }
        m_store.setOmissions(blocked);
        if (!submodules.empty()) {
            warn("Submodules are left empty: " + namePaths(submodules) + '.');
        }
    }

    void warnOfLfs() {
        const Odb objects = objectsOf(m_clone);
        for (const auto& [path, entry] : m_files) {
            if (entry.isRegular() && path.ends_with(".gitattributes") &&
                contentOf(readObject(objects, entry.id)).find("filter=lfs") != std::string_view::npos) {
                warn("Files in Git LFS are pointers in the run, not their content.");
                return;
            }
        }
    }

    void initialise() {
        const char* action = "make the private clone";
        fs::create_directories(m_workspace.root);
        git_repository_init_options options = GIT_REPOSITORY_INIT_OPTIONS_INIT;
        options.flags = GIT_REPOSITORY_INIT_MKDIR;
        options.initial_head = m_source.branch.empty() ? nullptr : m_source.branch.c_str();
        options.origin_url = m_source.originUrl.empty() ? nullptr : m_source.originUrl.c_str();
        check(git_repository_init_ext(m_clone.out(), m_workspace.root.c_str(), &options), action);

        const Config config = configOf(m_clone);
        const auto set = [&](const char* name, const std::string& value, const char* fallback) {
            check(git_config_set_string(config, name, value.empty() ? fallback : value.c_str()), action);
        };
        set("user.name", m_source.userName, neutralName);
        set("user.email", m_source.userEmail, neutralEmail);
        // libgit2 checks such files out as UTF-8, and git inside must read them so.
        writeFile(m_git / "info/attributes", "* !working-tree-encoding\n", 0644);
    }

    Oid copyHistory(const History& history) {
        PackWriter pack(m_git / "objects");
        copyObjects(pack, history.objects, m_source.objectFolders, objectsOf(m_source.repository));
        pack.finish();

        std::string shallow;
        for (const Oid& commit : history.shallow) {
            shallow += commit.hex() + '\n';
        }
        if (!shallow.empty()) {
            writeFile(m_git / "shallow", shallow, 0644);
        }
        std::string tags;
        for (const auto& [name, id] : history.tags) {
            tags += id.hex() + ' ' + name + '\n';
        }
        writeFile(m_git / "packed-refs", tags, 0644);
        if (history.cut) {
            warn("The repository lacks some of its older objects, so the run has the last commit alone.");
        }
        return *m_source.head;
    }

    Oid commitAfresh() {
        PackWriter pack(m_git / "objects");
        const Oid tree = packFiles(pack, m_source.objectFolders);
        const std::string who = std::string(neutralName) + " <" + neutralEmail + "> " +
                                std::to_string(std::time(nullptr)) + " +0000\n";
        const Oid commit =
            pack.add(GIT_OBJECT_COMMIT, "tree " + tree.hex() + "\nauthor " + who + "committer " + who +
                                            "\nStart from " + m_source.head->hex() + '\n');
        pack.finish();
        warn("The history holds files that the policy hides, so the run starts from one fresh commit.");
        return commit;
    }

    Oid packFiles(PackWriter& pack, const std::vector<fs::path>& objectFolders) const {
        OidSet blobs;
        for (const auto& [path, entry] : m_files) {
            if (!entry.isSubmodule()) {
                blobs.insert(entry.id);
            }
        }
        copyObjects(pack, blobs, objectFolders, objectsOf(m_source.repository));
        return writeTree(m_files, pack.sink());
    }

    void setHead(const Oid& commit) const {
        Reference reference;
        const std::string name = m_source.branch.empty() ? "HEAD" : m_source.branch;
        check(git_reference_create(reference.out(), m_clone, name.c_str(), &commit.raw, 1, "clone"),
              "set the clone's HEAD");
    }

    void checkOut() const {
        // With the index filled first, every .gitattributes applies from the first file on.
        Index index;
        check(git_repository_index(index.out(), m_clone), "open the clone's index");
        for (const auto& [path, entry] : m_files) {
            git_index_entry staged{};
            staged.path = path.c_str();
            staged.mode = entry.mode;
            staged.id = entry.id.raw;
            check(git_index_add(index, &staged), "fill the clone's index");
        }
        git_checkout_options options = GIT_CHECKOUT_OPTIONS_INIT;
        options.checkout_strategy = GIT_CHECKOUT_FORCE | GIT_CHECKOUT_NO_REFRESH;
        check(git_checkout_index(m_clone, index, &options), "check out the private clone");
        check(git_index_write(index), "write the clone's index");

        StatCache cache(m_store.statCacheFile());
        CheckoutRecorder recorder(m_files, cache);
        walk(Folder::openTop(m_workspace.root), {}, recorder);
        cache.save();
    }

    const Source& m_source;
    const Store& m_store;
    Workspace& m_workspace;
    fs::path m_git;
    Patterns m_hide;
    Listing m_files;
    Repository m_clone;
};

} // namespace

void makeClone(const Source& source, const Store& store, Workspace& workspace) {
    Cloner(source, store, workspace).run();
}

} // namespace nodgate::workspace
