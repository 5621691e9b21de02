#include "core/base/error.h"
#include "core/base/programs.h"
#include "core/base/text.h"
#include "runtimes/confine/landlock.h"
#include "runtimes/confine/seccomp.h"
#include "runtimes/sandbox/mounts.h"
#include "runtimes/sandbox/sandbox.h"

#include <algorithm>
#include <fstream>

namespace nodgate::runtime {
namespace {

bool sysctlIs(const char* name, std::string_view value) {
    std::string text;
    std::ifstream(std::string("/proc/sys/") + name) >> text;
    return text == value;
}

std::vector<Check> partsPresent(const Environment& userEnvironment) {
    const fs::path bwrap = findOnPath("bwrap", valueOf(userEnvironment, "PATH"));
    const int landlock = confine::landlockVersion();
    const bool seccomp = confine::seccompAvailable();
    const bool readable =
        !sysctlIs("kernel/yama/ptrace_scope", "2") && !sysctlIs("kernel/yama/ptrace_scope", "3");
    return {
        {"bubblewrap", "Bubblewrap", !bwrap.empty(),
         bwrap.empty() ? "bubblewrap (bwrap) is not on PATH" : bwrap.string(),
         "Install it: `sudo apt install bubblewrap`."},
        {"landlock", "Landlock", landlock > 0,
         landlock > 0 ? "ABI " + std::to_string(landlock) : "the kernel offers no Landlock",
         "Use Linux 5.13 or later, with `landlock` in the kernel's lsm= list."},
        {"seccomp", "Seccomp", seccomp,
         seccomp ? "system-call filters load" : "the kernel takes no seccomp filter",
         "Use a kernel built with CONFIG_SECCOMP_FILTER."},
        {"command_gate", "Command gate", readable,
         readable ? "commands can be read as they start" : "Yama forbids reading a command as it starts",
         "Set `sudo sysctl kernel.yama.ptrace_scope=1`; from 3, that takes a reboot."},
    };
}

/// A far machine has no profile of ours.
std::string appArmorRemedy() {
    const fs::path profile = programFolder() / "apparmor-profile";
    if (std::error_code ignored; !fs::exists(profile, ignored)) {
        return "Load a profile that grants `userns` to bwrap, as docs/install.md shows.";
    }
    return "Load nodgate's profile: `sudo cp " + shellQuoted(profile.string()) +
           " /etc/apparmor.d/nodgate && sudo apparmor_parser -r /etc/apparmor.d/nodgate`. Then run "
           "`nodgate daemon stop`, so that the next daemon starts under it.";
}

} // namespace

void Sandbox::requireUsable(const Environment& userEnvironment) const {
    for (const Check& check : partsPresent(userEnvironment)) {
        if (!check.ok) {
            throw cannotStart("the sandbox cannot start, so nothing was run: " + check.detail, check.remedy);
        }
    }
}

std::vector<Check> Sandbox::probe(const Environment& userEnvironment) const {
    std::vector<Check> checks = partsPresent(userEnvironment);
    if (!std::ranges::all_of(checks, &Check::ok)) {
        return checks;
    }
    std::vector<std::string> command = isolation(userEnvironment, 3, Account::ordinary());
    const Mounts mounts;
    command.insert(command.end(), mounts.arguments().begin(), mounts.arguments().end());
    command.insert(command.end(), {"--", "/bin/true"});
    const ErrorCapture errors;
    Child trial(command, {}, {-1, -1, errors.fd(), confine::agentFilter().get()});
    const bool ok = trial.endsWithin(std::chrono::seconds(5)) && trial.wait() == 0;
    checks.push_back({"namespaces", "Namespaces", ok,
                      ok ? "a trial sandbox started" : "a trial sandbox failed: " + errors.text(),
                      remedyFor(errors.text())});
    return checks;
}

std::string Sandbox::remedyFor(std::string_view message) const {
    const auto mentions = [text = toLower(message)](const char* part) {
        return text.find(part) != std::string::npos;
    };
    if (sysctlIs("kernel/apparmor_restrict_unprivileged_userns", "1") || mentions("uid map") ||
        mentions("rtm_newaddr")) {
        return "AppArmor may be keeping bubblewrap from user namespaces. " + appArmorRemedy();
    }
    if (sysctlIs("kernel/unprivileged_userns_clone", "0")) {
        return "Allow user namespaces: `sudo sysctl kernel.unprivileged_userns_clone=1`.";
    }
    if (sysctlIs("user/max_user_namespaces", "0")) {
        return "Allow user namespaces: `sudo sysctl user.max_user_namespaces=15000`.";
    }
    if (mentions("namespace") || mentions("mount proc")) {
        return "Allow unprivileged user namespaces. Inside a container, its seccomp or AppArmor profile must "
               "permit them.";
    }
    return Runtime::remedyFor(message);
}

} // namespace nodgate::runtime
