#pragma once

#include "runtimes/runtime/runtime.h"

namespace nodgate::runtime {

/// Where Chromium finds the two folders through which files pass.
constexpr const char* uploadsInChromium = "/nodgate/uploads";
constexpr const char* downloadsInChromium = "/nodgate/downloads";

/// Throws, with the remedy, where there is none that can run in a sandbox.
fs::path requireChromium(const Environment& userEnvironment);

/// Chromium in a sandbox of its own, which shares nothing with the agent's but the network.
struct Chromium {
    Paths state;
    Environment userEnvironment;
    fs::path folder;  ///< For its settings, and `uploads` and `downloads`. It is made anew.
    fs::path profile; ///< Empty for one in memory, which ends with the sandbox.
    std::string caCertificate;

    /// Starts it in the network of `gateListener`. It speaks CDP on `pipe`, and is killed with the caller.
    std::unique_ptr<Child> start(int gateListener, int pipe, int errors) const;
};

} // namespace nodgate::runtime
