#include "app/daemon/planning/program.h"

#include "core/base/error.h"
#include "runtimes/runtime/runtime.h"

namespace nodgate::server {

fs::path expandHome(const std::string& path, const runtime::Environment& environment) {
    return path == "~" || path.starts_with("~/") ? runtime::valueOf(environment, "HOME") + path.substr(1)
                                                 : path;
}

fs::path locateCommand(const std::string& word, const runtime::Environment& environment) {
    if (word.find('/') == std::string::npos) {
        fs::path found = runtime::findOnPath(word, runtime::valueOf(environment, "PATH") + ":/usr/bin:/bin");
        if (found.empty()) {
            throw cannotStart("there is no program \"" + word + "\" on PATH",
                              "Install it, or give its path.");
        }
        return found;
    }
    std::error_code ignored;
    if (word.starts_with('/') && !fs::is_regular_file(word, ignored)) {
        throw cannotStart("there is no program at " + word, "Check the path.");
    }
    return word;
}

} // namespace nodgate::server
