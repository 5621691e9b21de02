#pragma once

#include "core/trust/requirement.h"
#include "core/yaml/yaml.h"

/// Workflows as docs/workflows.md describes them, with no process and no clock.
namespace nodgate::workflow {

constexpr std::size_t mostNodes = 1000;
constexpr std::size_t mostArtifactsOfANode = 64;
/// Inputs, outputs, needs and approvers of all nodes together, since one receipt holds the whole graph.
constexpr std::size_t mostLinks = 10'000;
/// The output in which a node that approves says whether it does.
constexpr const char* verdictName = "verdict";
/// The folder among a node's inputs that holds their signed approvals.
constexpr const char* approvalsName = "approvals";

struct Input {
    yaml::Node place;
    std::string name;   ///< What the node finds it under.
    std::string from;   ///< The node that makes it; empty for a file.
    std::string output; ///< Its name there.
    std::string file;   ///< As written.
    std::vector<std::string> approvedBy;
};

struct Node {
    yaml::Node place;
    yaml::Node policy; ///< A name or a map; it may be missing.
    std::string name;
    bool gate = false;
    /// Params of run.start as written, and `repo`. A gate has only `task`, its question.
    Json settings = Json::object();
    trust::Requirement requirement;
    std::vector<std::string> needs; ///< With the nodes that make or approve its inputs.
    std::vector<Input> inputs;
    std::vector<std::string> outputs;  ///< With the verdict.
    std::vector<std::string> approves; ///< Names of its inputs; for a gate, all of them.
    std::int64_t timeoutSeconds = 0;   ///< 0 for none.
    std::int64_t retries = 0;
    std::int64_t retryDelaySeconds = 0;
};

/// A workflow whose graph is sound: every name leads somewhere, and there is no cycle.
struct Definition {
    yaml::Node ceiling; ///< As a node's `policy`.
    std::string name;
    std::size_t parallel = 4;
    std::vector<std::string> identities; ///< To be made where they are missing.
    std::vector<Node> nodes;

    /// Reads no other file. Throws a bad-input Error that names file, line and key.
    static Definition parse(std::string_view text, const fs::path& file);
};

} // namespace nodgate::workflow
