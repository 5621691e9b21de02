#include "runtimes/remote/remote.h"

#include "core/base/error.h"
#include "runtimes/confine/seccomp.h"
#include "runtimes/provider/target.h"
#include "runtimes/remote/cargo.h"
#include "runtimes/runtime/limits.h"
#include "runtimes/runtime/ports.h"

#include <algorithm>

namespace nodgate::runtime {
namespace {

Control& controlNamed(std::vector<Control>& controls, const char* name) {
    return *std::ranges::find(controls, name, &Control::name);
}

} // namespace

std::string Remote::description() const {
    return "A private clone on another machine, whose traffic comes home through the gate.";
}

std::vector<Control> Remote::controls(const Options& options, const Environment& /*userEnvironment*/) const {
    if (!options.settled.controls.empty()) {
        return options.settled.controls;
    }
    std::vector<Control> controls = isolatedControls({});
    for (const char* name : {"network", "files", "processes"}) {
        controlNamed(controls, name).level = Control::Level::Cooperative;
        controlNamed(controls, name).detail =
            "The far machine is not checked yet. No agent starts until it is.";
    }
    return controls;
}

std::vector<std::string> Remote::settle(Options& options, const provider::Machine& machine) {
    std::vector<std::string> warnings = machine.warnings;
    Options::Settled& settled = options.settled;
    settled.limitsCpus = settled.limitsMemory = machine.resources.enforced;
    settled.whyUnlimited = "its provider sets no such limit";
    warnOfUnenforcedLimits(options, warnings);
    settled.controls = isolatedControls(options);
    if (machine.resources.enforced) {
        controlNamed(settled.controls, "resources").level = Control::Level::Enforced;
    }
    if (!machine.resources.detail.empty()) {
        controlNamed(settled.controls, "resources").detail = machine.resources.detail;
    }
    if (machine.isolation == provider::Machine::Isolation::Shared) {
        return warnings; // The sandbox holds there as it does here, or the run does not start.
    }
    controlNamed(settled.controls, "files").detail =
        "The machine is the run's alone. Of your files it holds only copies.";
    controlNamed(settled.controls, "processes").detail = "The machine is the run's alone, and ends with it.";
    Control& network = controlNamed(settled.controls, "network");
    network.detail = machine.network.detail.empty() ? "Its provider says no more." : machine.network.detail;
    if (!machine.network.enforced) {
        network.level = Control::Level::Cooperative;
        warnings.push_back("The network is only Cooperative: the agent may be able to go around the gate. " +
                           network.detail);
    }
    return warnings;
}

void Remote::configure(Options& options, const fs::path& /*source*/, const Environment& userEnvironment,
                       std::vector<std::string>& /*warnings*/) const {
    if (options.remote.empty()) {
        throw cannotStart(
            "the remote runtime needs a machine, so nothing was run",
            "Name one with --remote, such as ssh://HOST, or in a workflow with the key `remote`.");
    }
    const provider::Target target = provider::Target::parse(options.remote);
    provider::programFor(target, userEnvironment);
    options.remote = target.text();
    checkPorts(options.ports, true);
    // Only a sandbox can show the agent another account, and only there is one certain.
    options.settled.canBeRoot = target.scheme == "ssh";
}

Launch Remote::prepare(const Request& request) const {
    if (!request.writable.empty()) {
        throw cannotStart("a remote run cannot write to " + request.writable.front().string(),
                          "Take it out of --write or files.write. Give a repository with --repo.");
    }
    Launch launch = isolatedLaunch(request, "/bin/bash");
    launch.environment["PATH"] = systemPath;
    if (!request.toolchain.empty()) {
        launch.environment["PATH"] +=
            std::string(":") + toolsInside; // The machine's own Node.js comes first.
    }
    if (request.mountProgram) {
        launch.program = broughtAlong(fs::canonical(request.program));
    }
    // An image may have to be pulled, and an agent copied over a slow line.
    launch.startLimitSeconds = 3600;
    launch.seccomp = confine::agentFilterBytes();
    launch.programRemedy = "Check that " + request.options.remote +
                           " has it and its interpreter under /usr. --agent brings an agent along.";
    return launch;
}

std::string Remote::remedyFor(std::string_view /*message*/) const {
    return "Run `nodgate doctor --remote TARGET`.";
}

} // namespace nodgate::runtime
