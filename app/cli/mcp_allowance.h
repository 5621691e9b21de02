#pragma once

#include "app/cli/verb.h"
#include "core/base/files.h"
#include "core/base/json.h"

namespace nodgate::cli {

/// What the user lets a caller of `mcp serve` start. The caller is a model, so nothing that it writes
/// may name a path outside the repositories, a runtime, a machine, a policy or an identity that the user has
/// not.
class Allowance {
public:
    /// Throws where a flag names something that cannot be used.
    explicit Allowance(const Arguments& arguments);

    /// The params of run.start for a call of start_run. Throws for what is not allowed.
    Json runParams(const Json& call) const;
    /// The same for workflow.start.
    Json workflowParams(const Json& call) const;
    /// For the caller to read.
    std::string words() const;

private:
    /// A file or preset, with its digest when the server started: the caller may be able to write files.
    using Pins = std::map<std::string, std::string>;

    fs::path repository(const std::string& wanted) const;
    std::string policy(const std::string& wanted) const;
    std::string remote(const std::string& runtime, const std::string& wanted) const;
    Json commonParams(const Json& call) const;

    fs::path m_cwd = fs::current_path();
    std::vector<fs::path> m_repositories;
    std::vector<std::string> m_runtimes{"sandbox"};
    std::vector<std::string> m_remotes;
    std::string m_policy;
    std::string m_identity;
    std::string m_image;
    Pins m_policies;
    Pins m_workflows;
};

} // namespace nodgate::cli
