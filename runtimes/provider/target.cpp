#include "runtimes/provider/target.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::provider {
namespace {

constexpr std::size_t longestTarget = 1024;
constexpr std::string_view programPrefix = "nodgate-provider-";
constexpr const char* targetForms =
    "Write ssh://HOST, k8s://CONTEXT/NAMESPACE, e2b://[TEMPLATE] or daytona://[SNAPSHOT].";

/// A scheme becomes part of a program's name, so it can hold no "/" or ".".
bool isScheme(std::string_view word) {
    return !word.empty() && word.size() <= 32 && word.front() >= 'a' && word.front() <= 'z' &&
           word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos;
}

} // namespace

bool isBuiltIn(std::string_view scheme) {
    return std::ranges::find(builtInSchemes, scheme) != builtInSchemes.end();
}

Target Target::parse(std::string_view text) {
    if (text.size() > longestTarget) {
        throw badInput("the remote target is longer than " + std::to_string(longestTarget) + " bytes",
                       targetForms);
    }
    const auto fault = [text](const std::string& why) {
        return badInput("the remote target \"" + revealed(elided(text, 100)) + "\" " + why, targetForms);
    };
    const std::size_t mark = text.find("://");
    if (mark == std::string_view::npos || !isScheme(toLower(text.substr(0, mark)))) {
        throw fault("does not begin with SCHEME://");
    }
    Target target{toLower(text.substr(0, mark)), std::string(text.substr(mark + 3))};
    if (target.place.find(' ') != std::string::npos || revealed(target.place) != target.place) {
        throw fault("holds white space or a control character");
    }
    // Providers hand the place to other programs, which would read it as an option.
    if (target.place.starts_with('-')) {
        throw fault("has \"-\" after ://");
    }
    return target;
}

fs::path programFor(const Target& target, const runtime::Environment& userEnvironment) {
    if (isBuiltIn(target.scheme)) {
        return siblingProgram("nodgate-provider");
    }
    const std::string name = std::string(programPrefix) + target.scheme;
    fs::path program = runtime::findOnPath(name, runtime::valueOf(userEnvironment, "PATH"));
    if (program.empty()) {
        throw cannotStart("no provider serves " + target.scheme + "://",
                          std::string(targetForms) + " For any other, put " + name + " on your PATH.");
    }
    return program;
}

std::map<std::string, fs::path> addedPrograms(const runtime::Environment& userEnvironment) {
    const std::string path = runtime::valueOf(userEnvironment, "PATH");
    std::map<std::string, fs::path> programs;
    for (const std::string& folder : split(path, ':')) {
        std::error_code failure;
        for (fs::directory_iterator entry(folder, failure); !failure && entry != fs::directory_iterator();
             entry.increment(failure)) {
            const std::string name = entry->path().filename();
            const std::string scheme =
                name.starts_with(programPrefix) ? name.substr(programPrefix.size()) : "";
            if (!isScheme(scheme) || isBuiltIn(scheme)) {
                continue;
            }
            if (const fs::path program = runtime::findOnPath(name, path); !program.empty()) {
                programs.emplace(scheme, program);
            }
        }
    }
    return programs;
}

} // namespace nodgate::provider
