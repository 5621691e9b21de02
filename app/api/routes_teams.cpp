#include "app/api/routes.h"

namespace nodgate::api {

Routes teamRoutes() {
    using enum Field::Type;
    const std::vector<Field> workflow{{"file", Text, "The workflow's YAML file", true},
                                      {"unattended", Flag, "Deny whatever would ask"},
                                      cwdField,
                                      envField};
    // clang-format off
    return {
        {"GET", "/workflows", "listWorkflows", "Every workflow", "workflow.list", "Workflows"},
        {"POST", "/workflows", "startWorkflow", "Start a workflow", "workflow.start", "Workflow", workflow,
         forwardPlaced, 201},
        {"POST", "/workflows/check", "checkWorkflow", "Check a workflow's file, and start nothing", "workflow.check",
         "WorkflowPlan", workflow, forwardPlaced},
        {"GET", "/workflows/{workflow}", "getWorkflow", "A workflow and its nodes", "workflow.get", "Workflow"},
        {"DELETE", "/workflows/{workflow}", "removeWorkflow", "Delete an ended workflow", "workflow.remove", "Empty",
         {{"force", Flag, "Also where work that was not landed is lost"}}, forwardPlaced},
        {"GET", "/workflows/{workflow}/wait", "waitForWorkflow",
         "The workflow once it has ended, or as it is when time is up", "workflow.wait", "Workflow", {secondsField},
         awaitEnd},
        {"POST", "/workflows/{workflow}/stop", "stopWorkflow", "Stop a workflow and its runs", "workflow.stop",
         "Workflow"},
        {"POST", "/workflows/{workflow}/resume", "resumeWorkflow", "Go on with the nodes that have not succeeded",
         "workflow.resume", "Workflow", {envField}, forwardPlaced},
        {"GET", "/workflows/{workflow}/events", "listWorkflowEvents", "A workflow's own receipts",
         "workflow.receipts", "Receipts", pageFields},
        {"GET", "/workflows/{workflow}/artifacts/{sha256}", "getArtifact", "An artifact's bytes",
         "workflow.artifact", "application/octet-stream", {}, download},
        {"GET", "/workflows/{workflow}/export", "exportWorkflow", "The bundle of the workflow and all its runs",
         "workflow.export", "application/zip", {}, exportBundle},

        {"GET", "/identities", "listIdentities", "Every identity, with tier and score", "identity.list", "Identities"},
        {"POST", "/identities", "createIdentity", "Make an identity", "identity.create", "Identity",
         {{"name", Text, "What it is called", true},
          {"ceiling", Text, "A preset or a file: the most that its runs may do"},
          {"parent", Text, "The identity that delegates to it"},
          cwdField},
         forwardPlaced, 201},
        {"GET", "/identities/{name}", "getIdentity", "An identity", "identity.get", "Identity"},
        {"POST", "/identities/{name}/verify", "verifyIdentity", "Vouch for an identity", "identity.verify", "Identity"},
        {"POST", "/identities/{name}/revoke", "revokeIdentity", "Revoke an identity", "identity.revoke", "Identity",
         {{"reason", Text, "Why"}}},

        {"GET", "/skills", "listSkills", "The registry's skills; with a query, best match first", "skill.list",
         "Skills", {{"query", Text, "Words to look for in names and descriptions"}}},
        {"POST", "/skills", "addSkill", "Check a signed skill and copy it into the registry", "skill.add", "Skill",
         {{"path", Text, "The skill's folder", true},
          {"replace", Flag, "Replace a skill of the same name from another signer"},
          {"accept_findings", Flag, "The user has read what the injection scan reports"},
          cwdField},
         forwardPlaced, 201},
        {"GET", "/skills/{skill}", "getSkill", "A skill, checked anew", "skill.get", "Skill"},
        {"DELETE", "/skills/{skill}", "removeSkill", "Remove a skill from the registry", "skill.remove", "Empty"},
    };
    // clang-format on
}

} // namespace nodgate::api
