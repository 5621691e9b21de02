#pragma once

#include "runtimes/runtime/runtime.h"

namespace nodgate::runtime {

class Mounts;
struct Account;

/// Bubblewrap's namespaces, with Landlock and seccomp inside them: docs/runtimes.md.
class Sandbox : public Runtime {
public:
    std::string name() const override { return "sandbox"; }
    std::string title() const override { return "Sandbox"; }
    std::string description() const override;
    bool isolated() const override { return true; }
    std::string workspaceMode() const override { return "clone"; }
    std::vector<Control> controls(const Options& options, const Environment& userEnvironment) const override;
    std::vector<Check> probe(const Environment& userEnvironment) const override;
    void requireUsable(const Environment& userEnvironment) const override;
    Launch prepare(const Request& request) const override;
    std::string remedyFor(std::string_view message) const override;

    /// Completes `mounts`, and returns the command that starts the helper in them. It takes the seccomp
    /// filter on descriptor 4.
    static std::vector<std::string> helperCommand(const Environment& userEnvironment, Mounts& mounts,
                                                  Account account);

private:
    /// bwrap with every namespace, and the filter on `filterDescriptor`; mounts are still to be added.
    static std::vector<std::string> isolation(const Environment& userEnvironment, int filterDescriptor,
                                              Account account);
};

} // namespace nodgate::runtime
