#pragma once

#include "runtimes/runtime/runtime.h"

namespace nodgate::runtime {

/// The agent runs as the user, in the user's own checkout. Nothing is enforced.
class Host : public Runtime {
public:
    std::string name() const override { return "host"; }
    std::string title() const override { return "Host"; }
    std::string description() const override;
    bool isolated() const override { return false; }
    std::string workspaceMode() const override { return "in_place"; }
    std::vector<Control> controls(const Options& options, const Environment& userEnvironment) const override;
    Launch prepare(const Request& request) const override;

private:
    virtual Control filesControl() const;
};

/// Kills what is left of a host or worktree run whose helpers have both been killed.
void killStrays(const fs::path& runDirectory);

} // namespace nodgate::runtime
