#include "runtimes/sandbox/sandbox.h"

#include "core/base/text.h"
#include "runtimes/confine/seccomp.h"
#include "runtimes/sandbox/mounts.h"

#include <fstream>

namespace nodgate::runtime {
namespace {

/// The program that a script's first line names, looking through `env`.
fs::path interpreterOf(const fs::path& script, const std::string& path) {
    std::string line(256, '\0');
    std::ifstream(script).read(line.data(), static_cast<std::streamsize>(line.size()));
    if (!line.starts_with("#!")) {
        return {};
    }
    for (const std::string& word : split(trimmed(line.substr(2, line.find('\n') - 2)), ' ')) {
        if (!word.empty() && !word.starts_with('-') && fs::path(word).filename() != "env") {
            return word.starts_with('/') ? fs::path(word) : findOnPath(word, path);
        }
    }
    return {};
}

/// Shows a program that is installed outside the system folders, and its interpreter.
fs::path addProgram(Mounts& mounts, const Request& request) {
    if (!request.program.is_absolute()) {
        return request.program;
    }
    const fs::path real = fs::canonical(request.program);
    if (!mounts.shows(real)) {
        mounts.bind(programBind(real, request));
    }
    for (const Bind& bind : toolchainBinds(request, false)) {
        if (!mounts.shows(bind.target)) {
            mounts.bind(bind);
        }
    }
    const fs::path interpreter = interpreterOf(real, valueOf(request.userEnvironment, "PATH"));
    if (!interpreter.empty() && !mounts.shows(interpreter) && fs::exists(interpreter)) {
        mounts.bind({checkedMountSource(interpreter, request, false), interpreter});
    }
    return mounts.shows(request.program) ? request.program : real;
}

void coverPrivateFolders(Mounts& mounts, const Request& request) {
    mounts.cover(valueOf(request.userEnvironment, "HOME"));
    mounts.cover(request.state.data);
    mounts.cover(request.state.config);
    for (const Tree& tree : request.trees) {
        mounts.cover(tree.repository);
    }
}

} // namespace

std::string Sandbox::description() const {
    return "A private clone, no home directory or inherited secrets, and no network but the gate.";
}

std::vector<Control> Sandbox::controls(const Options& options, const Environment& /*userEnvironment*/) const {
    return isolatedControls(options);
}

std::vector<std::string> Sandbox::isolation(const Environment& userEnvironment, int filterDescriptor,
                                            Account account) {
    // --unshare-all only tries for a user namespace; naming it makes it a must.
    return {findOnPath("bwrap", valueOf(userEnvironment, "PATH")),
            "--unshare-all",
            "--unshare-user",
            "--die-with-parent",
            "--as-pid-1",
            "--cap-drop",
            "ALL",
            "--hostname",
            hostNameInside,
            "--uid",
            std::to_string(account.user),
            "--gid",
            std::to_string(account.group),
            "--seccomp",
            std::to_string(filterDescriptor)};
}

std::vector<std::string> Sandbox::helperCommand(const Environment& userEnvironment, Mounts& mounts,
                                                Account account) {
    for (const char* file : systemRootFiles) {
        if (!mounts.shows(file)) {
            mounts.addSymlink(trustInside, file);
        }
    }
    std::vector<std::string> command = isolation(userEnvironment, 4, account);
    command.insert(command.end(), mounts.arguments().begin(), mounts.arguments().end());
    command.insert(command.end(), {"--remount-ro", "/", "--chdir", "/", "--", helperInside});
    return command;
}

Launch Sandbox::prepare(const Request& request) const {
    Launch launch = isolatedLaunch(request, "/bin/bash");
    const std::string path = valueOf(request.userEnvironment, "PATH");
    launch.environment["PATH"] = path.empty() ? systemPath : path + ":" + systemPath;
    if (!request.toolchain.empty()) {
        launch.environment["PATH"].insert(0, toolsInside + std::string(":"));
    }
    launch.programRemedy = "Check that it and its interpreter are executable. A sandbox holds /usr and the "
                           "repository's committed files; list other folders under files.read in the policy.";
    launch.descriptors.push_back(confine::agentFilter());

    Mounts mounts(&launch.descriptors);
    coverPrivateFolders(mounts, request);
    for (const Bind& bind : ownBinds(request, launch)) {
        mounts.bind(bind);
    }
    for (const Bind& bind : listedBinds(request)) {
        mounts.bind({bind.source, mounts.shows(bind.target) ? bind.source : bind.target, bind.writable});
    }
    launch.program = addProgram(mounts, request);
    const Account account = Account::chosenBy(request.options);
    for (const Bind& bind : supportBinds(request, launch, account)) {
        mounts.bindOrCopy(bind, launch.descriptors);
    }
    launch.helperCommand = helperCommand(request.userEnvironment, mounts, account);
    launch.landlock = mounts.landlock();
    return launch;
}

} // namespace nodgate::runtime
