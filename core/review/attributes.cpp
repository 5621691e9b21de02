#include "core/review/attributes.h"

#include "core/workspace/limits.h"

#include <git2/sys/repository.h>

namespace nodgate::review {

Attributes::Attributes(const Store& store, const Oid& tree) : m_repository(openBare(store.path())) {
    check(git_index_new(m_index.out()), "read the attributes");
    for (const auto& [path, entry] : listTree(store.repository(), tree)) {
        if (entry.isRegular() && (path == ".gitattributes" || path.ends_with("/.gitattributes")) &&
            git_odb_object_size(readObject(store.objects(), entry.id)) <= maxRuleFileBytes) {
            const git_index_entry staged{.mode = GIT_FILEMODE_BLOB, .id = entry.id.raw, .path = path.c_str()};
            git_index_add(m_index, &staged); // Where libgit2 dislikes the path, its rules do not apply.
        }
    }
    check(git_repository_set_index(m_repository, m_index), "read the attributes");
}

bool Attributes::hasFilter(const std::string& path) const {
    const char* value = nullptr;
    check(git_attr_get(&value, m_repository, GIT_ATTR_CHECK_INDEX_ONLY | GIT_ATTR_CHECK_NO_SYSTEM,
                       path.c_str(), "filter"),
          "read a file's attributes");
    return git_attr_value(value) == GIT_ATTR_VALUE_STRING;
}

std::string Attributes::checkedOut(const std::string& path, const Oid& id) const {
    Blob blob;
    check(git_blob_lookup(blob.out(), m_repository, &id.raw), "read a stored file");
    return converted(m_repository, path, contentOf(blob), GIT_FILTER_TO_WORKTREE, blob);
}

} // namespace nodgate::review
