#include "runtimes/sandbox/sandbox.h"

#include "core/base/text.h"
#include "runtimes/confine/seccomp.h"
#include "runtimes/sandbox/mounts.h"

#include <unistd.h>

#include <fstream>

namespace nodgate::runtime {
namespace {

constexpr const char* agentHome = "/home/agent";
constexpr const char* helperInside = "/nodgate/helper";
constexpr const char* trustInside = "/nodgate/trust/ca.pem";
constexpr const char* systemPath = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin";

/// Agents refuse to work unattended as root, so root appears as an ordinary user.
std::string insideId(unsigned id) {
    return std::to_string(id == 0 ? 1000 : id);
}

void addIdentity(Mounts& mounts, const fs::path& folder) {
    const std::string user = insideId(::getuid());
    const std::string group = insideId(::getgid());
    const std::map<std::string, std::string> files{
        {"passwd", "agent:x:" + user + ":" + group + ":agent:" + agentHome + ":/bin/bash\n"},
        {"group", "agent:x:" + group + ":\n"},
        {"hosts", "127.0.0.1 localhost sandbox\n::1 localhost\n"},
        {"nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n"},
    };
    makePrivateDirectory(folder);
    for (const auto& [name, content] : files) {
        writeFile(folder / name, content);
        mounts.addReadable(folder / name, "/etc/" + name);
    }
}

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

/// Shows a program that is installed outside the system folders, and nothing that lies beside it.
/// An npm package needs its dependencies, so there the whole node_modules is shown.
fs::path addProgram(Mounts& mounts, const Request& request) {
    if (!request.program.is_absolute()) {
        return request.program;
    }
    const fs::path real = fs::canonical(request.program);
    if (!mounts.shows(real)) {
        constexpr std::string_view modules = "/node_modules/";
        const auto at = real.native().find(modules);
        const fs::path shown =
            at == std::string::npos ? real : fs::path(real.native().substr(0, at + modules.size() - 1));
        mounts.addReadable(checkedMountSource(shown, request, false), shown);
    }
    const fs::path interpreter = interpreterOf(real, valueOf(request.userEnvironment, "PATH"));
    if (!interpreter.empty() && !mounts.shows(interpreter) && fs::exists(interpreter)) {
        mounts.addReadable(checkedMountSource(interpreter, request, false), interpreter);
    }
    return mounts.shows(request.program) ? request.program : real;
}

/// Nothing is inherited but the language and the time zone, and the search path's order.
Environment agentEnvironment(const Environment& user) {
    Environment inside{{"HOME", agentHome},
                       {"USER", "agent"},
                       {"LOGNAME", "agent"},
                       {"LANG", "C.UTF-8"},
                       {"SHELL", "/bin/bash"}};
    for (const auto& [name, value] : user) {
        for (const char* kept : {"LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "TZ", "NO_COLOR"}) {
            if (name == kept) {
                inside[name] = value;
            }
        }
    }
    const std::string path = valueOf(user, "PATH");
    inside["PATH"] = path.empty() ? systemPath : path + ":" + systemPath;
    return inside;
}

} // namespace

std::string Sandbox::description() const {
    return "A private clone, no home directory or inherited secrets, and no network but the gate.";
}

std::vector<Control> Sandbox::controls(const Options& /*options*/,
                                       const Environment& /*userEnvironment*/) const {
    using enum Control::Level;
    return {
        {"network", "Network", Enforced, "The run has a network of its own, whose only exit is the gate."},
        {"files", "Files", Enforced,
         "The agent writes only to its clone, its own home and the policy's paths."},
        {"secrets", "Secrets", Enforced, "The agent holds placeholders; the gate puts in the real values."},
        {"processes", "Processes", Enforced,
         "The agent sees only its own processes, and they end with the run."},
    };
}

std::vector<std::string> Sandbox::isolation(const Environment& userEnvironment, int filterDescriptor) {
    // --unshare-all only tries for a user namespace; naming it makes it a must.
    return {findOnPath("bwrap", valueOf(userEnvironment, "PATH")),
            "--unshare-all",
            "--unshare-user",
            "--die-with-parent",
            "--as-pid-1",
            "--cap-drop",
            "ALL",
            "--hostname",
            "sandbox",
            "--uid",
            insideId(::getuid()),
            "--gid",
            insideId(::getgid()),
            "--seccomp",
            std::to_string(filterDescriptor)};
}

Launch Sandbox::prepare(const Request& request) const {
    const fs::path root = "/workspace" / request.trees.front().workspace.filename();
    Launch launch{.helperCommand = isolation(request.userEnvironment, 4),
                  .workingDirectory = request.subdirectory.empty() ? root : root / request.subdirectory,
                  .environment = agentEnvironment(request.userEnvironment),
                  .freshHome = request.directory / "home",
                  .trustFile = request.directory / "trust" / "ca.pem",
                  .trustFileInside = trustInside};
    launch.descriptors.push_back(confine::agentFilter());
    makePrivateDirectory(launch.freshHome);
    makePrivateDirectory(launch.trustFile.parent_path());

    Mounts mounts;
    for (const fs::path& folder : {fs::path(valueOf(request.userEnvironment, "HOME")), request.state.data,
                                   request.state.config, request.trees.front().repository}) {
        mounts.cover(folder);
    }
    mounts.addWritable(launch.freshHome, agentHome);
    mounts.addWritable(request.trees.front().workspace, root);
    // Sorted, so that a path inside another keeps its own mode.
    std::map<fs::path, bool> extra;
    for (const bool writable : {false, true}) {
        for (const fs::path& path : writable ? request.writable : request.readable) {
            extra[path.lexically_normal()] = writable;
        }
    }
    for (const auto& [path, writable] : extra) {
        const fs::path source = checkedMountSource(path, request, writable);
        const fs::path target = mounts.shows(path) ? source : path;
        writable ? mounts.addWritable(source, target) : mounts.addReadable(source, target);
    }
    launch.program = addProgram(mounts, request);
    addIdentity(mounts, request.directory / "etc");
    mounts.addReadable(siblingProgram("nodgate-helper"), helperInside);
    mounts.addReadable(launch.trustFile.parent_path(), launch.trustFileInside.parent_path());
    // For programs that read the system's roots whatever the environment says.
    for (const char* bundle :
         {"/etc/ssl/certs/ca-certificates.crt", "/etc/ssl/cert.pem", "/etc/pki/tls/certs/ca-bundle.crt"}) {
        if (!mounts.shows(bundle)) {
            mounts.addSymlink(trustInside, bundle);
        }
    }

    std::vector<std::string>& command = launch.helperCommand;
    command.insert(command.end(), mounts.arguments().begin(), mounts.arguments().end());
    command.insert(command.end(), {"--remount-ro", "/", "--chdir", "/", "--", helperInside});
    launch.landlock = mounts.landlock();
    return launch;
}

} // namespace nodgate::runtime
