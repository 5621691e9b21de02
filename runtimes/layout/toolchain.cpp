// The host's programs that come along into an isolated run.

#include "runtimes/layout/layout.h"

#include <unistd.h>

#include <algorithm>

namespace nodgate::runtime {

fs::path besideImage(const fs::path& hostPath) {
    return isWithin(hostPath, "/usr") ? "/nodgate/host" / hostPath.relative_path() : hostPath;
}

Bind toolLinks(const Request& request, fs::path (*inside)(const fs::path&)) {
    const fs::path links = request.directory / "tools";
    fs::remove_all(links);
    fs::create_directory(links);
    for (const fs::path& part : request.toolchain) {
        const fs::path real = fs::canonical(part);
        if (fs::is_regular_file(real) && ::access(real.c_str(), X_OK) == 0 &&
            !fs::is_symlink(links / part.filename())) {
            fs::create_symlink(inside(real), links / part.filename());
        }
    }
    return {links, toolsInside};
}

std::vector<Bind> toolchainBinds(const Request& request, bool inImage) {
    const auto inside = inImage ? besideImage : [](const fs::path& path) { return path; };
    std::vector<Bind> binds;
    for (const fs::path& part : request.toolchain) {
        const Bind bind = programBind(fs::canonical(part), request);
        binds.push_back({bind.source, inside(bind.target)});
    }
    if (!binds.empty()) {
        binds.push_back(toolLinks(request, inside));
    }
    return binds;
}

} // namespace nodgate::runtime
