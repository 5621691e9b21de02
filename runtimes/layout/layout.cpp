#include "runtimes/layout/layout.h"

#include "core/base/error.h"
#include "core/base/programs.h"
#include "runtimes/layout/home.h"
#include "runtimes/runtime/limits.h"

#include <unistd.h>

#include <algorithm>
#include <set>

namespace nodgate::runtime {
namespace {

/// Nothing is inherited but the language and the time zone.
Environment agentEnvironment(const Environment& user, const std::string& shell) {
    Environment inside{
        {"HOME", agentHome}, {"USER", "agent"}, {"LOGNAME", "agent"}, {"LANG", "C.UTF-8"}, {"SHELL", shell}};
    for (const char* name : {"LANG", "LANGUAGE", "LC_ALL", "LC_CTYPE", "LC_MESSAGES", "TZ", "NO_COLOR"}) {
        if (user.contains(name)) {
            inside[name] = user.at(name);
        }
    }
    return inside;
}

/// The outer one is shared with other runs, whose agents could swap the inner one's place for a symlink.
void refuseNestedCaches(const std::vector<Cache>& caches) {
    for (const Cache& outer : caches) {
        for (const Cache& inner : caches) {
            if (&inner != &outer && isWithin(inner.belowHome, outer.belowHome)) {
                throw cannotStart("the cache ~/" + inner.belowHome.string() + " lies in the cache ~/" +
                                      outer.belowHome.string(),
                                  "Keep one of them.");
            }
        }
    }
}

/// With its folder mounted, not even a container's root can move a file aside or add one beside it.
std::vector<Bind> generatedBinds(const Request& request) {
    const fs::path folder = request.directory / "mounts";
    fs::remove_all(folder);
    std::set<fs::path> targets;
    for (const auto& [name, content] : request.mounts) {
        const fs::path path = name;
        fs::create_directories(folder / path.parent_path().relative_path());
        writeFile(folder / path.relative_path(), content, 0644);
        targets.insert(path.parent_path().parent_path() == "/" ? path : path.parent_path());
    }
    std::vector<Bind> binds;
    binds.reserve(targets.size());
    for (const fs::path& target : targets) {
        binds.push_back({folder / target.relative_path(), target});
    }
    return binds;
}

} // namespace

Account Account::ordinary() {
    const auto inside = [](unsigned id) { return id == 0 ? 1000 : id; };
    return {inside(::getuid()), inside(::getgid())};
}

Launch isolatedLaunch(const Request& request, const std::string& shell) {
    Launch launch{.program = request.program,
                  .environment = agentEnvironment(request.userEnvironment, shell),
                  .freshHome = request.directory / "home",
                  .trustFile = request.directory / "trust" / "ca.pem",
                  .trustFileInside = trustInside};
    for (const Tree& tree : request.trees) {
        launch.trees.push_back("/workspace" / tree.workspace.filename());
    }
    const fs::path& root = launch.trees.front();
    launch.workingDirectory = request.subdirectory.empty() ? root : root / request.subdirectory;
    makePrivateDirectory(launch.freshHome);
    makePrivateDirectory(launch.trustFile.parent_path());
    writeFile(launch.trustFile, "");
    return launch;
}

std::vector<Control> isolatedControls(const Options& options) {
    using enum Control::Level;
    return {
        {"network", "Network", Enforced, "The run has a network of its own, whose only exit is the gate."},
        {"files", "Files", Enforced,
         "Of your files, the agent writes only to its clone, its own home and caches, and the listed paths."},
        {"secrets", "Secrets", Enforced, "The agent holds placeholders; the gate puts in the real values."},
        {"processes", "Processes", Enforced,
         "The agent sees only its own processes, and they end with the run."},
        resourcesControl(options),
    };
}

std::vector<Bind> ownBinds(const Request& request, const Launch& launch) {
    std::vector<Bind> binds{{launch.freshHome, agentHome, true}};
    refuseNestedCaches(request.caches);
    for (const Cache& cache : request.caches) {
        makePrivateDirectory(cache.source);
        // Left to make the mount point, bubblewrap or the engine would follow the agent's symlinks.
        makeFolderInHome(launch.freshHome, cache.belowHome);
        binds.push_back({cache.source, agentHome / cache.belowHome, cache.writable});
    }
    for (std::size_t index = 0; index < request.trees.size(); ++index) {
        binds.push_back({request.trees[index].workspace, launch.trees[index], true});
    }
    for (const Share& share : request.shares) {
        binds.push_back({share.source, share.target, share.writable});
    }
    return binds;
}

std::vector<Bind> listedBinds(const Request& request) {
    std::map<fs::path, bool> modes;
    for (const bool writable : {false, true}) {
        for (const fs::path& path : writable ? request.writable : request.readable) {
            const fs::path normal = path.lexically_normal();
            modes[normal.has_filename() ? normal : normal.parent_path()] = writable;
        }
    }
    std::vector<Bind> binds;
    binds.reserve(modes.size());
    for (const auto& [path, writable] : modes) {
        binds.push_back({checkedMountSource(path, request, writable), path, writable});
    }
    return binds;
}

Bind programBind(const fs::path& realProgram, const Request& request) {
    constexpr std::string_view modules = "/node_modules/";
    const std::string& text = realProgram.native();
    const auto at = text.find(modules);
    const fs::path shown = at == std::string::npos ? text : text.substr(0, at + modules.size() - 1);
    return {checkedMountSource(shown, request, false), shown};
}

std::vector<Bind> supportBinds(const Request& request, const Launch& launch, Account account) {
    const std::string user = std::to_string(account.user);
    const std::string group = std::to_string(account.group);
    const std::map<std::string, std::string> files{
        {"passwd", "agent:x:" + user + ":" + group + ":agent:" + agentHome + ":" +
                       launch.environment.at("SHELL") + "\n"},
        {"group", "agent:x:" + group + ":\n"},
        {"hosts", "127.0.0.1 localhost " + std::string(hostNameInside) + "\n::1 localhost\n"},
        {"nsswitch.conf", "passwd: files\ngroup: files\nhosts: files\n"},
    };
    std::vector<Bind> binds{{siblingProgram("nodgate-helper"), helperInside},
                            {launch.trustFile.parent_path(), launch.trustFileInside.parent_path()}};
    const fs::path folder = request.directory / "etc";
    makePrivateDirectory(folder);
    for (const auto& [name, content] : files) {
        writeFile(folder / name, content, 0644);
        binds.push_back({folder / name, "/etc/" + name});
    }
    std::ranges::copy(generatedBinds(request), std::back_inserter(binds));
    return binds;
}

Json landlockOfImage(const std::vector<std::string>& writable, const std::vector<std::string>& spared) {
    const auto listOf = [](std::vector<std::string> always, const std::vector<std::string>& more) {
        always.insert(always.end(), more.begin(), more.end());
        return Json::strings(always);
    };
    return Json::object({{"optional", true},
                         {"read", Json::array({"/"})},
                         {"write", listOf({"/proc/self/fd/1"}, writable)},
                         {"write_all_but", listOf({"/proc", "/sys", "/nodgate"}, spared)}});
}

fs::path resolved(const fs::path& path) {
    std::error_code ignored;
    return fs::weakly_canonical(path, ignored);
}

fs::path checkedMountSource(const fs::path& path, const Request& request, bool writable) {
    std::error_code missing;
    fs::path real = fs::canonical(path, missing);
    if (missing) {
        throw cannotStart("cannot mount " + path.string() + ": " + missing.message(),
                          "Create it, or take it out of --read, --write or the policy's files section.");
    }
    std::vector<fs::path> guarded{request.state.data, request.state.config, "/run", "/proc", "/sys", "/dev",
                                  "/tmp/.X11-unix"};
    for (const char* variable : {"XDG_RUNTIME_DIR", "SSH_AUTH_SOCK"}) {
        if (const fs::path value = valueOf(request.userEnvironment, variable); value.is_absolute()) {
            guarded.push_back(value);
        }
    }
    if (writable) {
        guarded.push_back(programFolder());
    }
    for (const fs::path& each : guarded) {
        if (isWithin(real, resolved(each)) || isWithin(resolved(each), real)) {
            throw cannotStart("mounting " + path.string() + " would expose " + each.string() +
                                  ", which is a way out of the sandbox",
                              "Name a narrower path.");
        }
    }
    if (!fs::is_directory(real) && !fs::is_regular_file(real)) {
        throw cannotStart(path.string() + " is a socket or a device, which is never mounted",
                          "Take it out of --read, --write or the policy's files section.");
    }
    return real;
}

} // namespace nodgate::runtime
