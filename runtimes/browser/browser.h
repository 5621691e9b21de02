#pragma once

#include "runtimes/sandbox/sandbox.h"

namespace nodgate::runtime {

/// Where the agent finds the browser, on the run's own loopback.
constexpr std::uint16_t devToolsPort = 9222;
constexpr const char* downloadsInside = "/home/agent/Downloads";

/// The sandbox, with a browser beside it: docs/browser.md. The run's firewall starts that browser.
class Browser : public Sandbox {
public:
    std::string name() const override { return "browser"; }
    std::string title() const override { return "Browser"; }
    std::string description() const override;
    bool hasBrowser() const override { return true; }
    std::vector<Control> controls(const Options& options, const Environment& userEnvironment) const override;
    void configure(Options& options, const fs::path& source, const Environment& userEnvironment,
                   std::vector<std::string>& warnings) const override;
    std::vector<Check> probe(const Environment& userEnvironment) const override;
    Launch prepare(const Request& request) const override;
};

} // namespace nodgate::runtime
