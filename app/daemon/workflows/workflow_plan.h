#pragma once

#include "app/daemon/planning/plan.h"
#include "app/daemon/services.h"
#include "app/daemon/workspaces/workspaces.h"
#include "core/workflow/artifacts.h"
#include "core/workflow/definition.h"

#include <set>

namespace nodgate::server {

/// A workflow's file as it was when the workflow started.
struct WorkflowSource {
    WorkflowSource(fs::path path, fs::path startedIn, std::string content)
        : file(std::move(path)), cwd(std::move(startedIn)), text(std::move(content)),
          definition(workflow::Definition::parse(text, file)) {}

    fs::path file;
    fs::path cwd;
    std::string text;
    workflow::Definition definition;
};

/// What a workflow's runs are planned from: a client's environment, and the policies as they were when
/// that client came. It holds real secrets, so it lives in memory alone.
class WorkflowPlan : public std::enable_shared_from_this<WorkflowPlan> {
public:
    /// The user's files among the inputs, by their path as written.
    using Files = std::map<std::string, workflow::Artifact>;

    WorkflowPlan(std::shared_ptr<const WorkflowSource> source, const Services& services, Json environment);

    /// Plans the run of each node but the `finished` ones, with its credentials, and makes nothing. A
    /// failure is a bad-input Error that names the node's line.
    void check(std::set<std::string> finished, const Outcome& done);
    /// Reads the user's files on another thread, and stores them where there is a store. After check().
    void takeFiles(const std::optional<workflow::ArtifactStore>& store,
                   const std::function<void(const Failure&, const Files&)>& done);
    /// Makes those of the workflow's `identities` that are missing.
    void makeIdentities() const;

    /// `params` are further ones of run.start. `inputs` and `outputs` are folders of the host.
    Plan planFor(const workflow::Node& node, Json params, const fs::path& inputs, const fs::path& outputs);

    const std::shared_ptr<const WorkflowSource>& source() const { return m_source; }
    /// Knows the secrets of every node that was checked.
    Masker masker() const { return Masker({m_secrets.begin(), m_secrets.end()}); }
    const std::vector<std::string>& warnings() const { return m_warnings; }

private:
    struct NamedPolicy {
        std::string name;
        policy::Policy policy;
    };

    void checkFrom(std::size_t index, const Outcome& done);
    /// Nothing where another node has stood for this one.
    std::optional<Plan> trialOf(const workflow::Node& node);
    Plan planWith(const workflow::Node& node, Json params);
    const NamedPolicy& policyOf(const workflow::Node& node);
    NamedPolicy readPolicy(const yaml::Node& place) const;
    fs::path placed(const std::string& path) const;

    std::shared_ptr<const WorkflowSource> m_source;
    const Services& m_services;
    Json m_environment;
    std::map<std::string, NamedPolicy> m_policies;
    std::set<std::string> m_finished;
    std::set<std::string> m_tried;
    std::set<std::string> m_secrets;
    std::vector<std::string> m_warnings;
};

} // namespace nodgate::server
