#pragma once

#include "core/agents/profile.h"
#include "core/base/masker.h"
#include "core/policy/policy.h"
#include "core/proxies/proxies.h"
#include "core/store/store.h"
#include "runtimes/process/child.h"

namespace nodgate::server {

class SharedLogin;

struct BoundSecret {
    std::string env;
    std::string placeholder;
    std::string value;
    std::vector<std::string> hosts;
    std::vector<std::string> headers;
    std::string source;                 ///< "environment", "keyring" or a login's file.
    std::shared_ptr<SharedLogin> login; ///< Where it is set, it has the value of the moment.
    bool variable = true;               ///< The agent finds the placeholder in `env`.
    bool agentsOwn = false;             ///< Its profile brings it, and the policy does not list it.
};

/// What an agent or its login brings to a policy.
struct AgentHosts {
    std::string owner;                        ///< Names the rules.
    std::vector<agents::Destination> allowed; ///< They count as a model's provider.
    std::vector<agents::Destination> refused;
};

/// A policy, with the files and secrets that it names read in. It lives in memory alone.
struct Permissions {
    std::string policyName;
    std::string policyFolder; ///< Where a relative name was given.
    policy::Policy policy;
    std::string trust; ///< The policy's extra roots, as PEM.
    std::vector<BoundSecret> secrets;
    proxies::Proxies proxies; ///< Those of the user's environment.
    std::string userTrust;    ///< The roots that it names, as PEM.
    bool fromPreset = false;
    std::vector<AgentHosts> admitted;

    /// Takes `policy`, `audit` and `cwd` from `params`. `inForce` stands in for the policy named there,
    /// and may come with its `policy_origin`.
    void load(const Json& params, const runtime::Environment& environment,
              std::optional<policy::Policy> inForce = {});
    /// Takes a company's proxy and CA, and those of the policy's secrets that are there. Returns warnings.
    std::vector<std::string> takeEnvironment(const runtime::Environment& environment);
    /// Gives a secret its value and a new placeholder, unless the value is empty.
    void bind(const policy::Secret& secret, std::string_view text, const std::string& source);
    /// Lays rules under the policy, whose own denials still win. A policy that extends no preset is
    /// never widened; the sentences then say what to add to it.
    std::vector<std::string> admit(const AgentHosts& hosts);
    /// Cuts all of this down to what the policy's ceilings allow, and says what went.
    std::vector<std::string> obeyCeilings(const runtime::Environment& environment);
    void readTrust(const runtime::Environment& environment);
    /// For a live run: keeps what cannot change once the agent has started, and says what that is.
    std::vector<std::string> succeed(const Permissions& before, const runtime::Environment& environment);

    std::vector<std::string> secretValues() const;
    Masker masker() const { return Masker(secretValues()); }
    /// What the policy's name and canonical form do not tell, for the run's record.
    Json origin() const { return Json::object({{"folder", policyFolder}, {"on_preset", fromPreset}}); }
    const char* modeName() const { return policy.mode == policy::Mode::Audit ? "audit" : "enforce"; }
};

/// Whether the name alone says that the policy is a preset or extends one.
bool namesPreset(const std::string& name);
/// Whether `name`, relative to `base`, is a preset or extends one. False where it cannot be read.
bool buildsOnPreset(const std::string& name, const fs::path& base);
/// What stands for the path of a policy that is written into a workflow. buildsOnPreset() understands it.
std::string inlinePolicyName(const policy::Policy& policy);

/// The policy that a run's record names.
policy::Policy storedPolicy(store::Store& store, const Json& record);

} // namespace nodgate::server
