// The host's programs that come along into an isolated run.

#include "runtimes/layout/layout.h"

#include <unistd.h>

#include <algorithm>

namespace nodgate::runtime {

fs::path besideImage(const fs::path& hostPath) {
    return isWithin(hostPath, "/usr") ? "/nodgate/host" / hostPath.relative_path() : hostPath;
}

std::vector<Bind> toolchainBinds(const Request& request, bool inImage) {
    const auto inside = [inImage](const fs::path& path) { return inImage ? besideImage(path) : path; };
    const fs::path links = request.directory / "tools";
    fs::remove_all(links);
    fs::create_directory(links);
    std::vector<Bind> binds;
    for (const fs::path& part : request.toolchain) {
        const fs::path real = fs::canonical(part);
        const Bind bind = programBind(real, request);
        binds.push_back({bind.source, inside(bind.target)});
        if (fs::is_regular_file(real) && ::access(real.c_str(), X_OK) == 0 &&
            !fs::is_symlink(links / part.filename())) {
            fs::create_symlink(inside(real), links / part.filename());
        }
    }
    if (!binds.empty()) {
        binds.push_back({links, toolsInside});
    }
    return binds;
}

} // namespace nodgate::runtime
