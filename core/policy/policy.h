#pragma once

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/model/url.h"
#include "core/model/verdict.h"

namespace nodgate::policy {

struct NetworkRule {
    /// How verdicts name the rule: "network.rules[0]", or "balanced:network.rules[0]" if inherited.
    std::string id;
    std::string host;
    std::vector<std::uint16_t> ports;
    std::vector<std::string> methods;
    std::vector<std::string> paths;
    Verdict verdict = Verdict::Deny;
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
};

struct Files {
    std::vector<std::string> read;  ///< Absolute paths, or paths that begin with "~/".
    std::vector<std::string> write; ///< The same.
    std::vector<std::string> hide;  ///< Patterns, relative to the repository.
};

struct Secret {
    std::string env;
    std::vector<std::string> hosts; ///< Host patterns, as in a rule.
    bool optional = false;          ///< A run may start without it.
};

struct CommandRule {
    std::string id;
    std::string match;
    Verdict verdict = Verdict::Deny;
};

struct ToolRule {
    std::string id;
    std::string tool;
    Verdict verdict = Verdict::Deny;
};

struct SqlRule {
    std::string id;
    std::vector<std::string> statements; ///< In lower case.
    Verdict verdict = Verdict::Deny;
};

template <typename Rule>
struct RuleSection {
    std::optional<Verdict> fallback; ///< The key `default`.
    std::vector<Rule> rules;

    bool isSet() const { return fallback || !rules.empty(); }
};

enum class InspectMode { Off, Warn, Ask, Deny };

struct Inspect {
    std::optional<InspectMode> secrets;
    std::optional<InspectMode> injection;

    bool isSet() const { return secrets || injection; }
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
/// The sections that this policy sets but that live runs do not enforce, such as "commands".
std::vector<std::string> unenforcedSections(const Policy& policy);
/// What a user should know about a valid policy: unenforced sections and unreadable `trust` files.
std::vector<std::string> warnings(const Policy& policy);

/// What a gate needs to decide, rule ids included; fromJson() reads it back.
Json toJson(const Policy& policy);
Policy fromJson(const Json& json);

} // namespace nodgate::policy
