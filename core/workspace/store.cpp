#include "core/workspace/store.h"

#include "core/base/text.h"
#include "core/workspace/limits.h"

namespace nodgate::workspace {

Store Store::create(const fs::path& path) {
    makePrivateDirectory(path);
    Repository repository;
    check(git_repository_init(repository.out(), path.c_str(), 1), "make " + path.string());
    return Store(path);
}

Store::Store(const fs::path& path)
    : m_path(path), m_repository(openBare(path)), m_objects(objectsOf(m_repository)) {}

Omissions Store::omissions() const {
    const std::vector<std::string> paths = split(readFile(m_path / "omissions", maxIndexBytes), '\0');
    return {paths.begin(), paths.end()};
}

void Store::setOmissions(const Omissions& paths) const {
    writeFile(m_path / "omissions", join({paths.begin(), paths.end()}, std::string(1, '\0')));
}

} // namespace nodgate::workspace
