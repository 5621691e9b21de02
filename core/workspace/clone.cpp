#include "core/workspace/clone.h"

#include "core/base/text.h"
#include "core/workspace/history.h"
#include "core/workspace/pack_copy.h"
#include "core/workspace/path_filter.h"

#include <algorithm>
#include <ctime>

namespace nodgate::workspace {
namespace {

constexpr const char* neutralName = "nodgate";
constexpr const char* neutralEmail = "nodgate@localhost";

/// A line of git's settings, which reads back as `value` whatever that holds.
std::string settingLine(const std::string& name, const std::string& value) {
    const std::string escaped = replaced(replaced(replaced(value, "\\", "\\\\"), "\"", "\\\""), "\n", "\\n");
    return join({"\t", name, " = \"", escaped, "\"\n"}, "");
}

/// What `git init` finds out about the file system, from the file HEAD.
std::string fileSystemSettings(const fs::path& gitFolder) {
    const auto isExecutable = [&] {
        return (fs::status(gitFolder / "HEAD").permissions() & fs::perms::owner_exec) != fs::perms::none;
    };
    std::error_code unsupported;
    fs::permissions(gitFolder / "HEAD", fs::perms::owner_exec, fs::perm_options::add, unsupported);
    const bool gained = isExecutable();
    fs::permissions(gitFolder / "HEAD", fs::perms::owner_exec, fs::perm_options::remove, unsupported);
    return std::string(gained && !isExecutable() ? "\tfilemode = true\n" : "\tfilemode = false\n") +
           (fs::exists(gitFolder / "hEaD") ? "\tignorecase = true\n" : "");
}

/// By hand, since libgit2 writes the file of settings anew for each, and so takes as long as a small
/// checkout.
Repository initialiseClone(const Source& source, const fs::path& root) {
    const fs::path gitFolder = root / ".git";
    for (const char* folder : {"hooks", "info", "objects/info", "objects/pack", "refs/heads", "refs/tags"}) {
        fs::create_directories(gitFolder / folder);
    }
    writeFile(gitFolder / "HEAD",
              "ref: " + (source.branch.empty() ? "refs/heads/master" : source.branch) + '\n', 0644);
    std::string settings =
        "[core]\n\trepositoryformatversion = 0\n\tbare = false\n\tlogallrefupdates = true\n" +
        fileSystemSettings(gitFolder);
    if (!source.originUrl.empty()) {
        settings += "[remote \"origin\"]\n" + settingLine("url", source.originUrl) +
                    "\tfetch = +refs/heads/*:refs/remotes/origin/*\n";
    }
    settings += "[user]\n" + settingLine("name", source.userName.empty() ? neutralName : source.userName) +
                settingLine("email", source.userEmail.empty() ? neutralEmail : source.userEmail);
    writeFile(gitFolder / "config", settings, 0644);
    // Such files are checked out as UTF-8, and git inside must read them so.
    writeFile(gitFolder / "info/attributes", "* !working-tree-encoding\n", 0644);
    Repository clone;
    check(git_repository_open_ext(clone.out(), gitFolder.c_str(),
                                  GIT_REPOSITORY_OPEN_NO_SEARCH | GIT_REPOSITORY_OPEN_NO_DOTGIT, nullptr),
          "make the private clone");
    return clone;
}

void setCloneHead(git_repository* clone, const Source& source, const Oid& commit) {
    Reference reference;
    const std::string name = source.branch.empty() ? "HEAD" : source.branch;
    check(git_reference_create(reference.out(), clone, name.c_str(), &commit.raw, 1, "clone"),
          "set the clone's HEAD");
}

void writeTagsAndShallow(const History& history, const fs::path& gitFolder) {
    std::string shallow;
    for (const Oid& commit : history.shallow) {
        shallow += commit.hex() + '\n';
    }
    if (!shallow.empty()) {
        writeFile(gitFolder / "shallow", shallow, 0644);
    }
    std::string tags;
    for (const auto& [name, id] : history.tags) {
        tags += id.hex() + ' ' + name + '\n';
    }
    writeFile(gitFolder / "packed-refs", tags, 0644);
}

/// Whether an older commit holds, under any name, hidden content that HEAD's visible files do not.
bool revealsHiddenContent(const History& history, const Plan& plan) {
    OidSet reached;
    for (const auto& [blob, path] : plan.hiddenBlobs) {
        if (history.objects.contains(blob)) {
            reached.insert(blob);
        }
    }
    for (auto file = plan.committed->begin(); !reached.empty() && file != plan.committed->end(); ++file) {
        reached.erase(file->second.id);
    }
    return !reached.empty();
}

Oid commitAfresh(PackWriter& pack, const Listing& files, const Oid& head) {
    const std::string who = std::string(neutralName) + " <" + neutralEmail + "> " +
                            std::to_string(std::time(nullptr)) + " +0000\n";
    return pack.add(GIT_OBJECT_COMMIT, "tree " + writeTree(files, pack.sink()).hex() + "\nauthor " + who +
                                           "committer " + who + "\nStart from " + head.hex() + '\n');
}

} // namespace

void collectBlobs(const Listing& files, OidSet& blobs) {
    blobs.reserve(files.size());
    for (const auto& [path, entry] : files) {
        if (!entry.isSubmodule()) {
            blobs.insert(entry.id);
        }
    }
}

void makeClone(const Source& source, const Plan& plan, const fs::path& storeObjects, Workspace& workspace) {
    const fs::path gitFolder = workspace.root / ".git";
    const Repository clone = initialiseClone(source, workspace.root);
    std::string copied;
    for (const std::string& path : plan.copiedRoots) {
        copied += literalPattern(path) + '\n';
    }
    writeFile(gitFolder / "info/exclude", copied, 0644);

    PackWriter pack(gitFolder / "objects");
    std::optional<History> history =
        source.head ? readHistory(source, Patterns(workspace.hide)) : std::nullopt;
    std::optional<Oid> start = source.head;
    OidSet wanted;
    if (history && !revealsHiddenContent(*history, plan)) {
        writeTagsAndShallow(*history, gitFolder);
        wanted = std::move(history->objects);
        if (history->cut) {
            workspace.warnings.emplace_back(
                "The repository lacks some of its older objects, so the run has the last commit alone.");
        }
    } else if (source.head) {
        start = commitAfresh(pack, *plan.committed, *source.head);
        collectBlobs(*plan.committed, wanted);
        workspace.warnings.emplace_back(
            "The history holds files that the policy hides, so the run starts from one fresh commit.");
    }
    if (plan.staged != plan.committed) {
        collectBlobs(*plan.staged, wanted);
    }
    // The store has compressed already what the source keeps loose.
    std::vector<fs::path> folders = source.objectFolders;
    folders.push_back(storeObjects);
    copyObjects(pack, wanted, folders, objectsOf(source.repository));
    pack.finish();
    if (start) {
        setCloneHead(clone, source, *start);
        workspace.startCommit = start->hex();
    }
}

void cloneSubmodule(const Submodule& submodule, const fs::path& root) {
    const Source& source = submodule.source;
    const Repository clone = initialiseClone(source, root);
    const History history = readLastCommit(source);
    PackWriter pack(root / ".git/objects");
    copyObjects(pack, history.objects, source.objectFolders, objectsOf(source.repository));
    pack.finish();
    writeTagsAndShallow(history, root / ".git");
    setCloneHead(clone, source, *source.head);
}

} // namespace nodgate::workspace
