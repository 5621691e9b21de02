#include "runtimes/host/host.h"

#include "runtimes/process/tree.h"
#include "runtimes/runtime/limits.h"

namespace nodgate::runtime {
namespace {

/// Not NODGATE_RUN, which a user's own shell may well hold.
constexpr const char* markVariable = "NODGATE_ENDS_WITH";

} // namespace

std::string Host::description() const {
    return "Your own checkout, files and network. The policy holds only while the agent uses the proxy.";
}

Control Host::filesControl() const {
    return {"files", "Files", Control::Level::Off, "The agent can read and write everything that you can."};
}

std::vector<Control> Host::controls(const Options& options, const Environment& /*userEnvironment*/) const {
    using enum Control::Level;
    return {
        {"network", "Network", Cooperative,
         "Programs that ignore the proxy variables reach the network directly."},
        filesControl(),
        {"secrets", "Secrets", Cooperative,
         "The policy's secrets are placeholders, but an agent keeps your own login, and the rest of your "
         "environment and files are open."},
        {"processes", "Processes", Cooperative, "Pause and stop reach the agent's descendants."},
        resourcesControl(options),
    };
}

Launch Host::prepare(const Request& request) const {
    const fs::path trust = request.directory / "ca.pem";
    const fs::path& root = request.trees.front().workspace;
    Launch launch{.helperCommand = {siblingProgram("nodgate-helper"), "ward"},
                  .program = request.program,
                  .programRemedy = "Check that it and its interpreter are executable.",
                  .workingDirectory = request.subdirectory.empty() ? root : root / request.subdirectory,
                  .environment = request.userEnvironment,
                  .trustFile = trust,
                  .trustFileInside = trust};
    launch.environment[markVariable] = request.directory;
    for (const Tree& tree : request.trees) {
        launch.trees.push_back(tree.workspace);
    }
    return launch;
}

void killStrays(const fs::path& runDirectory) {
    killMarked(std::string(markVariable) + "=" + runDirectory.string());
}

} // namespace nodgate::runtime
