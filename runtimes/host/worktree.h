#pragma once

#include "runtimes/host/host.h"

namespace nodgate::runtime {

/// As the host, but in a linked git worktree. That keeps agents out of each other's way; it is no boundary.
class Worktree : public Host {
public:
    std::string name() const override { return "worktree"; }
    std::string title() const override { return "Worktree"; }
    std::string description() const override;
    std::string workspaceMode() const override { return "worktree"; }
    Launch prepare(const Request& request) const override;

private:
    Control filesControl() const override;
};

} // namespace nodgate::runtime
