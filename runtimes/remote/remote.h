#pragma once

#include "runtimes/provider/messages.h"
#include "runtimes/runtime/runtime.h"

namespace nodgate::runtime {

/// Another machine, which a provider makes or reaches: docs/remote.md. Its launch has no command, since
/// the helper starts far away.
class Remote : public Runtime {
public:
    std::string name() const override { return "remote"; }
    std::string title() const override { return "Remote"; }
    std::string description() const override;
    bool isolated() const override { return true; }
    std::string workspaceMode() const override { return "clone"; }
    bool usesHostPrograms() const override { return false; }
    bool elsewhere() const override { return true; }
    std::vector<Control> controls(const Options& options, const Environment& userEnvironment) const override;
    void configure(Options& options, const fs::path& source, const Environment& userEnvironment,
                   std::vector<std::string>& warnings) const override;
    Launch prepare(const Request& request) const override;
    std::string remedyFor(std::string_view message) const override;

    /// Settles the controls for the machine that the run has got, and returns what the user must know.
    static std::vector<std::string> settle(Options& options, const provider::Machine& machine);
};

} // namespace nodgate::runtime
