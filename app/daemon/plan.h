#pragma once

#include "core/agents/profile.h"
#include "core/base/masker.h"
#include "core/policy/policy.h"
#include "runtimes/pty/pty.h"
#include "runtimes/runtime/runtime.h"

namespace nodgate::server {

struct BoundSecret {
    std::string env;
    std::string placeholder;
    std::string value;
    std::vector<std::string> hosts;
};

/// A request to start a run, checked and resolved: task, runtime and permissions. It holds real
/// secrets, so it lives in memory alone.
struct Plan {
    std::string name;
    std::string task;
    const agents::Profile* profile = nullptr;
    std::vector<std::string> command;
    fs::path program;

    const runtime::Runtime* runtime = nullptr;
    fs::path source; ///< A folder in the user's repository.
    runtime::Environment userEnvironment;
    runtime::TerminalSize size;
    bool echo = true;

    std::string policyName;
    policy::Policy policy;
    std::string trust; ///< The policy's extra roots, as PEM.
    std::vector<BoundSecret> secrets;
    bool unattended = false;

    std::vector<std::string> warnings;

    /// Reads the params of run.start. Throws where anything is wrong, before anything is made.
    static Plan from(const Json& params);

    Masker masker() const;
    Json controls() const;
};

/// The members `rows` and `cols`, within limits.
runtime::TerminalSize sizeFromJson(const Json& params);

} // namespace nodgate::server
