#pragma once

#include "runtimes/runtime/runtime.h"

namespace nodgate::runtime {

/// The sandbox's world, in an image that podman or docker runs: docs/containers.md.
class Container : public Runtime {
public:
    std::string name() const override { return "container"; }
    std::string title() const override { return "Container"; }
    std::string description() const override;
    bool isolated() const override { return true; }
    std::string workspaceMode() const override { return "clone"; }
    bool usesHostPrograms() const override { return false; }
    std::vector<Control> controls(const Options& options, const Environment& userEnvironment) const override;
    void configure(Options& options, const fs::path& source, const Environment& userEnvironment,
                   std::vector<std::string>& warnings) const override;
    std::vector<Check> probe(const Environment& userEnvironment) const override;
    void requireUsable(const Environment& userEnvironment) const override;
    Launch prepare(const Request& request) const override;
    std::string remedyFor(std::string_view message) const override;
};

} // namespace nodgate::runtime
