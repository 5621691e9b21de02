#include "core/workspace/uncommitted.h"

#include "core/base/error.h"
#include "core/workspace/lfs.h"
#include "core/workspace/limits.h"
#include "core/workspace/notes.h"
#include "core/workspace/user_file.h"

#include <cerrno>

namespace nodgate::workspace {
namespace {

class UncommittedReader {
public:
    UncommittedReader(const Source& source, const Listing& committed, const ObjectSink& sink)
        : work{committed, committed}, m_source(source), m_sink(sink) {
        check(git_repository_index(m_index.out(), source.repository), "read the index");
        git_config_get_bool(&m_trustsModes, configOf(source.repository), "core.filemode");
    }

    void add(const ChangedPath& change) {
        constexpr unsigned differsOnDisk = GIT_STATUS_WT_NEW | GIT_STATUS_WT_MODIFIED |
                                           GIT_STATUS_WT_DELETED | GIT_STATUS_WT_TYPECHANGE |
                                           GIT_STATUS_CONFLICTED;
        const git_index_entry* indexed = git_index_get_bypath(m_index, change.path.c_str(), 0);
        const unsigned flags = indexed != nullptr ? indexed->flags_extended : 0;
        std::optional<Entry> staged;
        if (indexed != nullptr && (flags & GIT_INDEX_ENTRY_INTENT_TO_ADD) == 0) {
            staged = Entry{static_cast<git_filemode_t>(indexed->mode), &indexed->id};
        }
        if ((change.status & GIT_STATUS_CONFLICTED) == 0) {
            putEntry(work.staged, change.path, staged);
        }
        // What a sparse checkout leaves out has not been deleted.
        if ((flags & GIT_INDEX_ENTRY_SKIP_WORKTREE) != 0 ||
            ((change.status & differsOnDisk) == 0 && (flags & GIT_INDEX_ENTRY_INTENT_TO_ADD) == 0)) {
            putEntry(work.working, change.path, staged);
        } else if ((change.status & GIT_STATUS_WT_DELETED) != 0) {
            putEntry(work.working, change.path, std::nullopt);
        } else {
            addFromDisk(change.path, staged);
        }
    }

    UncommittedWork work;
    std::vector<std::string> leftOut;

private:
    void addFromDisk(const std::string& path, const std::optional<Entry>& staged) {
        const std::optional<UserFile> file = readUserFile(m_source.top, path, maxFileBytes);
        if (!file && errno == ENOENT && !path.ends_with('/')) {
            putEntry(work.working, path, std::nullopt);
        } else if (!file) {
            leftOut.push_back(path);
        } else if (S_ISLNK(file->status.st_mode)) {
            putEntry(work.working, path, Entry{GIT_FILEMODE_LINK, keep(file->content)});
        } else {
            const bool executable = m_trustsModes != 0
                                        ? (file->status.st_mode & S_IXUSR) != 0
                                        : staged && staged->mode == GIT_FILEMODE_BLOB_EXECUTABLE;
            const Oid blob =
                staged && isLfsContent(*staged, file->content)
                    ? staged->id
                    : keep(converted(m_source.repository, path, file->content, GIT_FILTER_TO_ODB));
            putEntry(work.working, path,
                     Entry{executable ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB, blob});
        }
    }

    bool isLfsContent(const Entry& staged, std::string_view content) const {
        if (!staged.isRegular()) {
            return false;
        }
        const auto pointer =
            LfsPointer::parse(contentOf(readObject(objectsOf(m_source.repository), staged.id)));
        return pointer && pointer->names(content);
    }

    Oid keep(std::string_view blob) {
        m_bytes += blob.size();
        if (m_bytes > maxSnapshotBytes) {
            throw refused("the uncommitted files are larger than the limit of " +
                              inMebibytes(maxSnapshotBytes),
                          "List generated folders in .gitignore.");
        }
        return m_sink(GIT_OBJECT_BLOB, blob);
    }

    const Source& m_source;
    const ObjectSink& m_sink;
    Index m_index;
    int m_trustsModes = 1;
    std::size_t m_bytes = 0;
};

} // namespace

UncommittedWork readUncommittedWork(const Source& source, const Listing& committed,
                                    const std::vector<ChangedPath>& changed, const ObjectSink& sink,
                                    std::vector<std::string>& warnings) {
    UncommittedReader reader(source, committed, sink);
    for (const ChangedPath& change : changed) {
        reader.add(change);
    }
    if (!reader.leftOut.empty()) {
        warnings.push_back(
            "Uncommitted files that are unreadable, larger than " + inMebibytes(maxFileBytes) +
            " or in another repository are not copied into the run: " + namePaths(reader.leftOut) + '.');
    }
    return std::move(reader.work);
}

} // namespace nodgate::workspace
