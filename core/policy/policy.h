#pragma once

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/model/url.h"
#include "core/model/verdict.h"
#include "core/trust/requirement.h"

#include <memory>

namespace nodgate::policy {

/// What a query parameter or a tool's argument must look like.
struct NamedPatterns {
    std::string name;
    std::vector<std::string> patterns;
};

enum class Protocol { Http, Postgres };

struct NetworkRule {
    /// How verdicts name the rule: "network.rules[0]", or "balanced:network.rules[0]" if inherited.
    std::string id;
    std::string host;
    std::vector<std::uint16_t> ports;
    std::vector<std::string> methods;
    std::vector<std::string> paths;
    Verdict verdict = Verdict::Deny;
    Protocol protocol = Protocol::Http;
    std::vector<std::string> programs;   ///< Looked at only where an action names its program.
    std::vector<NamedPatterns> query;    ///< Sorted by name.
    std::vector<std::string> git;        ///< "fetch", "push", "prepare".
    std::vector<std::string> refs;       ///< Patterns of whole names, such as "refs/heads/agent/*".
    std::vector<std::string> graphql;    ///< "query", "mutation", "subscription".
    std::vector<std::string> operations; ///< Patterns of GraphQL operation names.
    std::vector<std::string> fields;     ///< Patterns of GraphQL root fields.
};

/// A budget. Every limit whose pattern covers a host applies to it.
struct Limit {
    std::string id; ///< Such as "network.limits[0]".
    std::string host = "*";
    bool perRun = false; ///< The hosts share one budget; otherwise each has its own.
    std::optional<std::int64_t> requestsPerMinute;
    std::optional<std::int64_t> bytesSent;
    std::optional<std::int64_t> bytesReceived;
};

struct Route {
    Endpoint from;
    Endpoint to;
};

struct Network {
    Verdict fallback = Verdict::Ask; ///< The key `default`.
    std::vector<NetworkRule> rules;
    std::vector<Route> resolve;
    std::vector<std::string> trust; ///< Absolute paths of PEM files.
    std::vector<Limit> limits;
    std::vector<std::string> providers;    ///< Host patterns, besides the known ones: see isProvider().
    std::optional<Endpoint> upstreamProxy; ///< An HTTP proxy that connections go through.
    std::vector<std::string> noProxy;      ///< Host patterns that are connected to directly.
};

struct Files {
    std::vector<std::string> read;  ///< Absolute paths, or paths that begin with "~/".
    std::vector<std::string> write; ///< The same.
    std::vector<std::string> hide;  ///< Patterns, relative to the repository.
};

struct Secret {
    std::string env;
    std::vector<std::string> hosts;   ///< Host patterns, as in a rule.
    bool optional = false;            ///< A run may start without it.
    std::vector<std::string> headers; ///< In lower case: the only ones that may carry it.
};

struct CommandRule {
    std::string id;
    std::string match;
    Verdict verdict = Verdict::Deny;
    bool unlessIsolated = false;
};

struct EditRule {
    std::string id;
    std::vector<std::string> paths;
    Verdict verdict = Verdict::Deny;
};

struct ToolRule {
    std::string id;
    std::string tool;
    Verdict verdict = Verdict::Deny;
    std::string server;                   ///< A pattern; empty for every server.
    std::vector<NamedPatterns> arguments; ///< Sorted by name.
};

struct SqlRule {
    std::string id;
    std::vector<std::string> statements; ///< In lower case.
    Verdict verdict = Verdict::Deny;
};

/// An empty list covers all.
struct MessageRule {
    /// Stands among `workflows` for the run's own.
    static constexpr std::string_view sameWorkflow = "same";

    std::string id;
    std::optional<bool> received; ///< The key `direction`.
    std::vector<std::string> peers;
    std::vector<std::string> identities;
    std::vector<std::string> workflows;
    std::vector<std::string> tiers;
    Verdict verdict = Verdict::Deny;
};

struct ContainerRule {
    std::string id;
    std::vector<std::string> containers; ///< Patterns of names; empty for all that are listed.
    std::string match;
    bool exact = false; ///< No more words may follow.
    Verdict verdict = Verdict::Deny;
};

template <typename Rule>
struct RuleSection {
    std::optional<Verdict> fallback; ///< The key `default`.
    std::vector<Rule> rules;

    bool isSet() const { return fallback || !rules.empty(); }
};

/// The container gateway, which is closed while `names` is empty. The rules judge commands.
struct Containers : RuleSection<ContainerRule> {
    std::vector<std::string> names; ///< Patterns.
    std::vector<std::string> hide;  ///< The same.
    std::vector<std::string> blockedPaths;
};

struct BrowserRule {
    std::string id;
    std::string host;
    std::vector<std::string> actions; ///< Empty for all.
    Verdict verdict = Verdict::Deny;
};

struct Browser {
    /// For submit, upload and download, where no rule matches. One that is not set asks.
    std::array<std::optional<Verdict>, 3> verdicts;
    std::vector<BrowserRule> rules;
};

enum class InspectMode { Off, Warn, Ask, Deny };

/// Findings that are expected at certain hosts, such as a credential that belongs there.
struct Exemption {
    std::vector<std::string> hosts;    ///< Host patterns, as in a rule.
    std::vector<std::string> findings; ///< Patterns of findings' names.
};

struct Inspect {
    // As written; the functions below give what is in force.
    std::optional<InspectMode> secrets;
    std::optional<InspectMode> injection;
    std::optional<InspectMode> entropy;
    std::optional<InspectMode> tools;
    std::vector<Exemption> exempt;
    std::vector<std::string> canaries; ///< Environment variables that get a fake credential.

    InspectMode secretsMode() const { return secrets.value_or(InspectMode::Deny); }
    InspectMode injectionMode() const { return injection.value_or(InspectMode::Warn); }
    InspectMode entropyMode() const { return entropy.value_or(secretsMode()); }
    InspectMode toolsMode() const { return tools.value_or(InspectMode::Deny); }
};

/// In audit mode decide() answers as ever; its caller lets asks and denials through.
enum class Mode { Enforce, Audit };

/// The scores at which a run is narrowed and paused. An absent one is off.
struct Threat {
    std::optional<int> narrow = 50;
    std::optional<int> pause = 100;

    bool operator==(const Threat&) const = default;
};

struct Policy;

/// A policy above a run's own: see ceiling.h.
struct Ceiling {
    std::string name; ///< Whose it is: an identity's, or a workflow's.
    std::string text; ///< Canonical.
    Inspect inspect;
    /// The rest of it. It inspects nothing, since the run's own policy does that as strictly.
    std::shared_ptr<const Policy> rules;

    static Ceiling of(std::string name, Policy policy);
};

/// An effective policy: `extends` is already applied.
struct Policy {
    Network network;
    Files files;
    std::vector<Secret> secrets;
    int approvalTimeoutSeconds = 300;
    RuleSection<CommandRule> commands;
    RuleSection<ToolRule> tools;
    RuleSection<SqlRule> sql;
    Inspect inspect;
    Mode mode = Mode::Enforce;
    Threat threat;
    RuleSection<EditRule> edits;
    RuleSection<MessageRule> messages;
    trust::Requirement identity;
    std::vector<Ceiling> ceilings;
    Containers containers;
    Browser browser;
};

/// Loads a preset by name or a file by path, relative to `base`.
/// Throws a bad-input Error that names file, line and key.
Policy load(std::string_view presetOrPath, const fs::path& base);
/// The same for a policy given as text. `file` names it in errors and anchors its relative paths.
Policy parse(std::string_view text, const fs::path& file);
std::vector<std::string> presetNames();
/// One sentence that says what a preset does.
std::string presetDescription(std::string_view name);

/// The canonical YAML form. It loads to the same policy, and its SHA-256 is the policy's version.
std::string canonicalText(const Policy& policy);
/// Without the command rules that say `unless: isolated`.
Policy forIsolatedRun(Policy policy);
/// What a user should know about a valid policy: what is not enforced, and unreadable `trust` files.
std::vector<std::string> warnings(const Policy& policy);

/// What a gate needs to decide, rule ids included; fromJson() reads it back.
Json toJson(const Policy& policy);
Policy fromJson(const Json& json);

} // namespace nodgate::policy
