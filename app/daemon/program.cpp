#include "app/daemon/program.h"

#include "core/base/error.h"
#include "runtimes/runtime/runtime.h"

namespace nodgate::server {

fs::path expandHome(const std::string& path, const runtime::Environment& environment) {
    return path == "~" || path.starts_with("~/") ? runtime::valueOf(environment, "HOME") + path.substr(1)
                                                 : path;
}

fs::path locateAgent(const agents::Profile& profile, const runtime::Environment& environment) {
    std::string path = runtime::valueOf(environment, "PATH");
    for (const std::string& folder : profile.search) {
        path += ":" + expandHome(folder, environment).string();
    }
    fs::path found = runtime::findOnPath(profile.program, path);
    if (found.empty()) {
        throw cannotStart(profile.title + " is not installed: there is no `" + profile.program + "` on PATH",
                          profile.install);
    }
    for (const std::string& relative : profile.native) {
        if (const fs::path native = fs::canonical(found).parent_path() / relative;
            fs::is_regular_file(native)) {
            return fs::canonical(native);
        }
    }
    return found;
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
