#include "core/workspace/normalizer.h"

#include "core/workspace/limits.h"

#include <git2/sys/mempack.h>
#include <git2/sys/odb_backend.h>
#include <git2/sys/repository.h>

namespace nodgate::workspace {

git_filemode_t modeOf(const Found& found) {
    if (found.isLink()) {
        return GIT_FILEMODE_LINK;
    }
    return (found.status.st_mode & S_IXUSR) != 0 ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB;
}

Normalizer::Normalizer(const Store& store, const std::vector<fs::path>& otherObjects)
    : m_repository(openBare(store.path())), m_lfs(store) {
    const char* action = "set up line-ending conversion";
    const Odb objects = objectsOf(m_repository);
    check(git_mempack_new(&m_memory), action);
    check(git_odb_add_backend(objects, m_memory, 1000), action);
    for (const fs::path& folder : otherObjects) {
        check(git_odb_add_disk_alternate(objects, folder.c_str()), action);
    }
    check(git_index_new(m_index.out()), action);
    check(git_repository_set_index(m_repository, m_index), action);
}

void Normalizer::addAttributes(const std::string& path, const std::string& text) {
    // Straight to the backend: git_odb_write() would touch a copy among the user's objects.
    const Oid id = Oid::of(GIT_OBJECT_BLOB, text);
    check(m_memory->write(m_memory, &id.raw, text.data(), text.size(), GIT_OBJECT_BLOB), "read " + path);
    stage(path, id);
}

void Normalizer::stage(const std::string& path, const Oid& id) {
    git_index_entry entry{};
    entry.path = path.c_str();
    entry.mode = GIT_FILEMODE_BLOB;
    entry.id = id.raw;
    // Where libgit2 dislikes the path, it converts as it does for a new file. The diff must go on.
    git_index_add(m_index, &entry);
}

std::optional<std::string> Normalizer::read(const Found& found, const Entry* before) {
    if (found.isLink()) {
        return found.folder.readLink(found.name);
    }
    std::optional<std::string> content = found.folder.read(found.name, std::max(found.size(), maxFileBytes));
    if (std::optional<std::string> pointer = content ? m_lfs.pointerFor(*content) : std::nullopt) {
        return pointer;
    }
    // Only carriage returns and expanded identifiers are ever taken out.
    if (!content || (content->find('\r') == std::string::npos && content->find("$Id") == std::string::npos)) {
        return content;
    }
    return clean(found.path, *content, before != nullptr && before->isRegular() ? before : nullptr);
}

std::string Normalizer::toWorkTree(const std::string& path, const Oid& id) {
    Blob blob;
    check(git_blob_lookup(blob.out(), m_repository, &id.raw), "read a file's content");
    return converted(m_repository, path, contentOf(blob), GIT_FILTER_TO_WORKTREE, blob);
}

std::string Normalizer::clean(const std::string& path, const std::string& content, const Entry* before) {
    Blob blob;
    if (before != nullptr && git_blob_lookup(blob.out(), m_repository, &before->id.raw) == 0) {
        // A blob that was committed against its attributes does not survive the round trip, and
        // would show as changed though nobody touched it.
        const std::string_view old = contentOf(blob);
        if (content == old || content == converted(m_repository, path, old, GIT_FILTER_TO_WORKTREE, blob)) {
            return std::string(old);
        }
        if (!path.ends_with(".gitattributes")) {
            stage(path, before->id); // text=auto leaves a file alone that had CRLF before.
        }
    }
    return converted(m_repository, path, content, GIT_FILTER_TO_ODB);
}

} // namespace nodgate::workspace
