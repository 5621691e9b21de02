#include "core/workspace/store.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workspace/limits.h"

#include <unistd.h>

namespace nodgate::workspace {

void writeCacheFile(const fs::path& file, std::string_view bytes) {
    const fs::path draft = file.string() + '.' + std::to_string(::getpid());
    writeFile(draft, bytes);
    if (::rename(draft.c_str(), file.c_str()) != 0) {
        throw systemError("cannot write " + file.string());
    }
}

Store Store::create(const fs::path& path) {
    makePrivateDirectory(path);
    // libgit2 would add samples and empty folders, each of which a checkpoint must sync.
    for (const char* folder : {"objects", "objects/pack", "refs", "info"}) {
        fs::create_directory(path / folder);
    }
    writeFile(path / "config", "[core]\n\trepositoryformatversion = 0\n\tbare = true\n\tfilemode = true\n");
    writeFile(path / "HEAD", "ref: refs/heads/master\n");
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
