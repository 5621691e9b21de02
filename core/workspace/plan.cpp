#include "core/workspace/plan.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workspace/index_file.h"
#include "core/workspace/limits.h"
#include "core/workspace/notes.h"
#include "core/workspace/path_filter.h"
#include "core/workspace/submodules.h"
#include "core/workspace/survey.h"
#include "core/workspace/uncommitted.h"
#include "core/workspace/user_file.h"

#include <algorithm>

namespace nodgate::workspace {
namespace {

class Planner {
public:
    Planner(const Request& request, const Source& source)
        : m_request(request), m_source(source), m_hide(request.hide) {}

    Plan run(const std::vector<ChangedPath>& changed, const ObjectSink& sink) {
        Listing committed = m_source.head ? listTree(m_source.repository, m_source.headTree()) : Listing();
        m_plan.hidden = takeHidden(committed);
        m_plan.committed = m_plan.staged = m_plan.base = std::make_shared<Listing>(std::move(committed));
        const bool looksAround = !m_source.isBare() && !(m_request.hide.empty() && m_request.copy.empty());
        const Survey survey = looksAround ? surveyTree(m_request, m_source) : Survey();
        noteHiddenBlobs(survey.hidden);
        if (!changed.empty()) {
            addUncommitted(changed, sink);
        }
        m_plan.working = m_plan.base;
        if (m_request.fork) {
            addFork(*m_request.fork);
        }
        hideFormerNames();
        m_plan.submodules = findSubmodules(m_source, *m_plan.working, m_hide, m_plan.warnings);
        chooseCopies(survey);
        return std::move(m_plan);
    }

private:
    Listing takeHidden(Listing& files) {
        Listing hidden;
        for (auto next = files.begin(); next != files.end();) {
            if (const auto file = next++; m_hide.covers(file->first, file->second.isSubmodule())) {
                hidden.insert(files.extract(file));
            }
        }
        return hidden;
    }

    void noteHiddenBlobs(const std::vector<std::string>& onDisk) {
        if (m_request.hide.empty()) {
            return;
        }
        Listing index = readIndex(Folder::openTop(m_source.gitFolder));
        for (const Listing& files : {m_plan.hidden, takeHidden(index)}) {
            for (const auto& [path, entry] : files) {
                if (entry.isRegular()) {
                    m_plan.hiddenBlobs.emplace(entry.id, path);
                }
            }
        }
        std::size_t bytes = 0;
        for (const std::string& path : onDisk) {
            const std::size_t limit = bytes < maxHiddenBytes ? maxFileBytes : maxSecretFileBytes;
            if (const std::optional<UserFile> file = readUserFile(m_source.top, path, limit)) {
                bytes += file->content.size();
                m_plan.hiddenBlobs.emplace(Oid::of(GIT_OBJECT_BLOB, file->content), path);
                m_plan.hiddenBlobs.emplace(Oid::of(GIT_OBJECT_BLOB, replaced(file->content, "\r\n", "\n")),
                                           path);
            }
        }
        for (const char* blank : {"", "\n", "\r\n", "{}", "{}\n"}) {
            m_plan.hiddenBlobs.erase(Oid::of(GIT_OBJECT_BLOB, blank));
        }
    }

    void addUncommitted(std::vector<ChangedPath> changed, const ObjectSink& sink) {
        const std::vector<std::string> closed = privateFolders(m_request, m_source);
        PathFilter copy(m_request.copy);
        std::erase_if(changed, [&](const ChangedPath& change) {
            const auto holdsIt = [&change](const std::string& folder) {
                return isWithin(change.path, folder);
            };
            return m_hide.covers(change.path) || std::ranges::any_of(closed, holdsIt) ||
                   (change.status == GIT_STATUS_WT_NEW && copy.covers(change.path));
        });
        UncommittedWork work =
            readUncommittedWork(m_source, *m_plan.committed, changed, sink, m_plan.warnings);
        m_plan.staged = std::make_shared<Listing>(std::move(work.staged));
        m_plan.base = std::make_shared<Listing>(std::move(work.working));
    }

    void addFork(const Fork& fork) {
        const Store parent(fork.workspace.store);
        const auto visible = [&](const std::string& tree) {
            Tree found;
            const std::optional<Oid> id = Oid::parse(tree);
            if (!id || git_tree_lookup(found.out(), parent.repository(), &id->raw) != 0) {
                throw refused("the run has no snapshot " + elided(revealed(tree), 80),
                              "List its snapshots with `nodgate checkpoints`.");
            }
            Listing files = listTree(parent.repository(), *id);
            takeHidden(files);
            if (fork.workspace.mode == Mode::InPlace) {
                restoreSubmodules(files);
            }
            return std::make_shared<Listing>(std::move(files));
        };
        m_plan.base = visible(fork.workspace.baseTree);
        m_plan.working = visible(fork.tree);
    }

    /// A run in place records a submodule as plain files.
    void restoreSubmodules(Listing& files) const {
        for (const auto& [path, entry] : *m_plan.committed) {
            if (entry.isSubmodule()) {
                putEntry(files, path, entry);
            }
        }
    }

    /// After `git mv notes .env`, HEAD holds the hidden content under a name that the run lacks.
    void hideFormerNames() {
        if (m_plan.base == m_plan.committed || m_plan.hiddenBlobs.empty()) {
            return;
        }
        Listing committed = *m_plan.committed;
        Listing staged = *m_plan.staged;
        for (const auto& [path, entry] : *m_plan.committed) {
            if (m_plan.hiddenBlobs.contains(entry.id) && !m_plan.base->contains(path)) {
                m_plan.hidden.insert(committed.extract(path));
                staged.erase(path);
            }
        }
        m_plan.committed = std::make_shared<Listing>(std::move(committed));
        m_plan.staged = std::make_shared<Listing>(std::move(staged));
    }

    bool isTaken(const std::string& path) const {
        const auto inSubmodule = [&path](const Submodule& submodule) {
            return path.starts_with(submodule.path + '/') &&
                   collides(submodule.files, path.substr(submodule.path.size() + 1));
        };
        return collides(*m_plan.working, path) || collides(*m_plan.base, path) ||
               std::ranges::any_of(m_plan.submodules, inSubmodule);
    }

    void chooseCopies(const Survey& survey) {
        const Patterns copy(m_request.copy);
        for (const std::string& path : survey.listed) {
            if (isTaken(path)) {
                continue;
            }
            m_plan.copied.push_back(path);
            std::size_t slash = path.find('/');
            for (; slash != std::string::npos; slash = path.find('/', slash + 1)) {
                const std::string folder = path.substr(0, slash);
                if (survey.ignoredFolders.contains(folder) && copy.covers(folder, true) && !isTaken(folder)) {
                    break;
                }
            }
            m_plan.copiedRoots.insert(slash == std::string::npos ? path : path.substr(0, slash + 1));
        }
        for (const std::string& pattern : m_request.copy) {
            warnIfUnused(pattern, survey);
        }
        m_plan.warnings.insert(m_plan.warnings.end(), survey.warnings.begin(), survey.warnings.end());
    }

    void warnIfUnused(const std::string& pattern, const Survey& survey) {
        PathFilter filter({pattern});
        const auto matches = [&filter](const std::string& path) { return filter.covers(path); };
        if (!pattern.starts_with('!') && std::ranges::none_of(m_plan.copied, matches)) {
            m_plan.warnings.push_back("Nothing is copied for " + namePaths({pattern}) +
                                      (std::ranges::any_of(survey.hidden, matches)
                                           ? ": the policy hides what it matches."
                                           : ": it matches no ignored or untracked file."));
        }
    }

    const Request& m_request;
    const Source& m_source;
    PathFilter m_hide;
    Plan m_plan;
};

} // namespace

std::vector<std::string> privateFolders(const Request& request, const Source& source) {
    std::vector<std::string> paths;
    for (const fs::path& folder : {request.state, request.directory}) {
        if (!folder.empty() && folder != source.top && isWithin(folder, source.top)) {
            paths.push_back(folder.lexically_relative(source.top));
        }
    }
    return paths;
}

Plan makePlan(const Request& request, const Source& source, const std::vector<ChangedPath>& changed,
              const ObjectSink& sink) {
    return Planner(request, source).run(changed, sink);
}

} // namespace nodgate::workspace
