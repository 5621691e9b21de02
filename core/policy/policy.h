#pragma once

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/model/url.h"
#include "core/model/verdict.h"

namespace nodgate::policy {

struct NetworkRule {
    std::string
        id; ///< How verdicts name the rule: "network.rules[0]", or "balanced:network.rules[0]" if inherited.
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

/// An effective policy: `extends` is already applied.
struct Policy {
    Network network;
    Files files;
    std::vector<Secret> secrets;
    int approvalTimeoutSeconds = 300;
};

/// Loads a preset by name or a file by path, relative to `base`.
/// Throws a bad-input Error that names file, line and key.
Policy load(std::string_view presetOrPath, const fs::path& base);
std::vector<std::string> presetNames();
/// One sentence that says what a preset does.
std::string presetDescription(std::string_view name);

/// The canonical YAML form. It loads to the same policy, and its SHA-256 is the policy's version.
std::string canonicalText(const Policy& policy);
/// The sections that this policy sets but that live runs do not enforce, such as "commands".
std::vector<std::string> unenforcedSections(const Policy& policy);

/// What a gate needs to decide, rule ids included; fromJson() reads it back.
Json toJson(const Policy& policy);
Policy fromJson(const Json& json);

} // namespace nodgate::policy
