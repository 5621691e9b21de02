#include "runtimes/process/environment.h"

#include "core/base/text.h"

#include <unistd.h>

namespace nodgate::runtime {

Environment ownEnvironment() {
    Environment environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string_view text = *entry;
        if (const std::size_t mark = text.find('='); mark != text.npos) {
            environment.emplace(text.substr(0, mark), text.substr(mark + 1));
        }
    }
    return environment;
}

std::string valueOf(const Environment& environment, const std::string& name) {
    const auto found = environment.find(name);
    return found != environment.end() ? found->second : "";
}

std::vector<std::string> environmentList(const Environment& environment) {
    std::vector<std::string> list;
    for (const auto& [name, value] : environment) {
        list.push_back(join({name, value}, "="));
    }
    return list;
}

fs::path findOnPath(std::string_view name, std::string_view path) {
    for (const std::string& folder : split(path, ':')) {
        fs::path candidate = fs::path(folder) / name;
        std::error_code ignored;
        if (candidate.is_absolute() && fs::is_regular_file(candidate, ignored) &&
            ::access(candidate.c_str(), X_OK) == 0) {
            return candidate;
        }
    }
    return {};
}

} // namespace nodgate::runtime
