#include "runtimes/far/enclosure.h"

#include "core/base/text.h"
#include "runtimes/sandbox/mounts.h"
#include "runtimes/sandbox/sandbox.h"

#include <unistd.h>

#include <algorithm>

namespace nodgate::far {
namespace {

Enclosure sandboxFor(const Json& start) {
    const runtime::Environment account{{"PATH", environmentValue("PATH") + ":" + runtime::systemPath}};
    runtime::Sandbox().requireUsable(account);
    runtime::Mounts mounts;
    mounts.cover(environmentValue("HOME"));
    mounts.cover(fs::current_path());
    for (const Json& bind : start["binds"].items()) {
        if (bind["cache"].boolean()) {
            makePrivateDirectory(bind["source"].str());
        }
        mounts.bind({bind["source"].str(), bind["target"].str(), bind["writable"].boolean()});
    }
    const runtime::Account inside{static_cast<unsigned>(start["user"].integer()),
                                  static_cast<unsigned>(start["group"].integer())};
    return {runtime::Sandbox::helperCommand(account, mounts, inside), mounts.landlock(), true};
}

Json landlockOfOwnMachine(const Json& start) {
    std::vector<std::string> writable;
    for (const Json& bind : start["binds"].items()) {
        if (bind["writable"].boolean()) {
            writable.push_back(bind["target"].str());
        }
    }
    std::vector<std::string> spared{"/etc"};
    if (const fs::path top = "/" / *fs::current_path().relative_path().begin();
        std::ranges::count(std::array{"/tmp", "/var", "/home", "/dev"}, top) == 0) {
        spared.push_back(top);
    }
    return runtime::landlockOfImage(writable, spared);
}

} // namespace

Enclosure Enclosure::from(const Json& start) {
    return start["dedicated"].boolean() ? Enclosure{{runtime::helperInside}, landlockOfOwnMachine(start)}
                                        : sandboxFor(start);
}

Json Enclosure::completed(Json launch) const {
    std::vector<std::string> variables = launch["environment"].toStrings();
    for (std::string& variable : variables) {
        if (variable == "SHELL=/bin/bash" && ::access("/bin/bash", X_OK) != 0) {
            variable = "SHELL=/bin/sh";
        } else if (const std::string own = environmentValue("PATH");
                   variable.starts_with("PATH=") && !sandboxed && !own.empty()) {
            variable = replaced(variable, runtime::systemPath, join({own, runtime::systemPath}, ":"));
        }
    }
    // An image's variables, such as JAVA_HOME. Those of a shared account stay out of the sandbox.
    for (char** own = environ; !sandboxed && *own != nullptr; ++own) {
        const std::string_view variable = *own;
        const std::string_view name = variable.substr(0, variable.find('=') + 1);
        if (std::ranges::none_of(variables,
                                 [name](const std::string& each) { return each.starts_with(name); })) {
            variables.emplace_back(variable);
        }
    }
    return launch.set("environment", Json::strings(variables)).set("landlock", landlock);
}

} // namespace nodgate::far
