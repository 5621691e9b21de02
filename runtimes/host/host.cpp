#include "runtimes/host/host.h"

namespace nodgate::runtime {

std::string Host::description() const {
    return "Your own checkout, files and network. The policy holds only while the agent uses the proxy.";
}

std::vector<Control> Host::controls(const Options& /*options*/,
                                    const Environment& /*userEnvironment*/) const {
    using enum Control::Level;
    return {
        {"network", "Network", Cooperative,
         "Programs that ignore the proxy variables reach the network directly."},
        {"files", "Files", Off, "The agent can read and write everything that you can."},
        {"secrets", "Secrets", Cooperative,
         "The policy's secrets are placeholders, but the rest of your environment and files are open."},
        {"processes", "Processes", Cooperative, "Pause and stop reach the agent's descendants."},
    };
}

Launch Host::prepare(const Request& request) const {
    const fs::path trust = request.directory / "ca.pem";
    return {.helperCommand = {siblingProgram("nodgate-helper")},
            .program = request.program,
            .workingDirectory = request.subdirectory.empty()
                                    ? request.trees.front().workspace
                                    : request.trees.front().workspace / request.subdirectory,
            .environment = request.userEnvironment,
            .trustFile = trust,
            .trustFileInside = trust};
}

} // namespace nodgate::runtime
