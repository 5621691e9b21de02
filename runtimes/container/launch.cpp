// The engine's command for one run.

#include "core/base/text.h"
#include "runtimes/confine/seccomp.h"
#include "runtimes/container/container.h"
#include "runtimes/container/engine.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>

namespace nodgate::runtime {
namespace {

using Words = std::vector<std::string>;

constexpr const char* socketInside = "/nodgate/daemon";

void append(Words& words, const Words& more) {
    words.insert(words.end(), more.begin(), more.end());
}

Words isolationOptions(const Engine& engine) {
    // SELinux labels would need the user's files relabelled, and would keep the helper from its socket.
    Words words{"--network=none",
                "--ipc=private",
                "--cap-drop=ALL",
                "--security-opt=no-new-privileges",
                "--security-opt=label=disable",
                "--init=false",
                "--no-healthcheck",
                "--log-driver=none",
                "--hostname=" + std::string(hostNameInside),
                "--tmpfs=/tmp:rw,exec,nosuid,nodev,mode=1777",
                "--tmpfs=/var/tmp:rw,exec,nosuid,nodev,mode=1777"};
    if (engine.isPodman()) {
        // Named, since containers.conf can change each default.
        append(words, {"--pid=private", "--uts=private", "--env-host=false", "--http-proxy=false",
                       "--no-hosts", "--image-volume=ignore"});
    }
    return words;
}

/// Turns the ids round until `inside` is root's own. The agent can take no other, so it does not matter
/// whose the rest are; but podman 4 cannot mount an image where the host's ids have a gap.
Words rootMapping(const std::string& option, unsigned inside, unsigned outside) {
    constexpr unsigned ids = 65'536;
    const unsigned turn = inside - outside;
    const auto range = [&option](unsigned first, unsigned host, unsigned count) {
        return option + std::to_string(first) + ":" + std::to_string(host) + ":" + std::to_string(count);
    };
    return turn == 0 ? Words{range(0, 0, ids)}
                     : Words{range(0, ids - turn, turn), range(turn, 0, ids - turn)};
}

/// As root, podman raises these limits, and fails where root may not. Its own limit on processes
/// falls to kernel.pid_max, which is 32768 at its lowest default.
Words inheritedLimits() {
    const auto atMost = [](auto resource, rlim_t most) {
        rlimit limit{};
        ::getrlimit(resource, &limit);
        return std::to_string(std::min(limit.rlim_max, most));
    };
    return {"--ulimit=nofile=" + atMost(RLIMIT_NOFILE, 1 << 20),
            "--ulimit=nproc=" + atMost(RLIMIT_NPROC, 32768)};
}

/// Whichever account inside is the user outside, so that the files it makes are the user's.
Account accountIn(const Engine& engine, const Options& options) {
    if (options.settled.rootIsUser || options.asRoot) {
        return {0, 0};
    }
    return engine.isPodman() && ::getuid() == 0 ? Account::ordinary() : Account{::getuid(), ::getgid()};
}

Words accountOptions(const Engine& engine, Account account) {
    Words words{"--user=" + std::to_string(account.user) + ":" + std::to_string(account.group)};
    if (!engine.isPodman()) {
        words.emplace_back("--userns=host");
    } else if (::getuid() != 0) {
        // Rootless podman's own namespace has the user as its root.
        words.emplace_back(account.user == 0 ? "--userns=host" : "--userns=keep-id");
    } else {
        append(words, rootMapping("--uidmap=", account.user, ::getuid()));
        append(words, rootMapping("--gidmap=", account.group, ::getgid()));
        append(words, inheritedLimits());
    }
    return words;
}

Words limitOptions(const Options& options) {
    Words words;
    if (options.cpus > 0 && options.settled.limitsCpus) {
        words.push_back("--cpus=" + Json(options.cpus).dump());
    }
    if (options.memoryBytes > 0 && options.settled.limitsMemory) {
        const std::string bytes = std::to_string(options.memoryBytes);
        append(words, {"--memory=" + bytes, "--memory-swap=" + bytes});
    }
    return words;
}

/// Both engines read the option as a line of CSV. Unquoted, a comma in a path would begin a setting.
std::string mountOption(const Engine& engine, const Bind& bind) {
    const auto field = [](const std::string& text) { return ",\"" + replaced(text, "\"", "\"\"") + "\""; };
    // Podman would leave writable whatever is mounted below a read-only folder.
    const char* const readOnly = engine.isPodman() ? ",readonly,bind-nonrecursive" : ",readonly";
    return "--mount=type=bind" + field("source=" + bind.source.string()) +
           field("target=" + bind.target.string()) + (bind.writable ? "" : readOnly);
}

std::vector<Bind> bindsFor(const Request& request, Launch& launch, Account account) {
    std::vector<Bind> binds = ownBinds(request, launch);
    std::ranges::copy(listedBinds(request), std::back_inserter(binds));
    if (request.mountProgram && request.program.is_absolute()) {
        const fs::path real = fs::canonical(request.program);
        launch.program = besideImage(real);
        std::vector<Bind> needed = toolchainBinds(request, true);
        const Bind program = programBind(real, request);
        needed.push_back({program.source, besideImage(program.target)});
        for (const Bind& each : needed) {
            const auto shows = [&each](const Bind& bind) {
                return isWithin(each.source, bind.source) && isWithin(each.target, bind.target);
            };
            if (std::ranges::none_of(binds, shows)) {
                binds.push_back(each);
            }
        }
    }
    std::ranges::copy(supportBinds(request, launch, account), std::back_inserter(binds));
    for (const char* file : systemRootFiles) {
        binds.push_back({launch.trustFile, file});
    }
    binds.push_back({launch.socket, socketInside});
    return binds;
}

Json landlockRules(const Request& request) {
    Words writable;
    for (const Share& share : request.shares) {
        if (share.writable) {
            writable.push_back(share.target);
        }
    }
    return landlockOfImage(writable);
}

void addImageVariables(Environment& environment, const Options& options) {
    environment["PATH"] = systemPath;
    for (const auto& [name, value] : options.settled.variables) {
        if (name != "HOME" && name != "USER" && name != "LOGNAME") {
            environment[name] = value;
        }
    }
}

} // namespace

Launch Container::prepare(const Request& request) const {
    const Engine engine(request.userEnvironment);
    const Account account = accountIn(engine, request.options);
    const std::string container = "nodgate-" + request.run;

    Launch launch = isolatedLaunch(request, "/bin/sh");
    launch.commandEnvironment = engine.environment();
    launch.socket = request.directory / "helper.sock";
    launch.cleanupCommand = engine.command({"rm", "--force", container});
    // At an image's first use, podman may copy all of it to change its owners.
    launch.startLimitSeconds = 600;
    launch.seccomp = confine::agentFilterBytes();
    launch.landlock = landlockRules(request);
    launch.programRemedy = "Check that the image " + request.options.image + " holds it and its interpreter.";

    Words words{"run", "--rm", "--pull=never", "--name=" + container, "--workdir=/"};
    if (engine.isPodman()) {
        words.emplace_back("--replace"); // A power cut leaves the container of a run that is now resumed.
    }
    append(words, isolationOptions(engine));
    append(words, accountOptions(engine, account));
    append(words, limitOptions(request.options));
    for (const Bind& bind : bindsFor(request, launch, account)) {
        words.push_back(mountOption(engine, bind));
    }
    append(words,
           {"--entrypoint=" + std::string(helperInside), request.options.settled.imageId, socketInside});
    launch.helperCommand = engine.command(words);
    // Only the agent gets these: none reaches the engine or the helper.
    addImageVariables(launch.environment, request.options);
    if (!request.toolchain.empty()) {
        launch.environment["PATH"] += std::string(":") + toolsInside; // The image's own Node.js comes first.
    }
    return launch;
}

} // namespace nodgate::runtime
