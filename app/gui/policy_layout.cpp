#include "app/gui/policy_layout.h"

#include "app/gui/policy_form.h"

namespace nodgate::gui {

std::vector<PolicySection> PolicyForm::layOut() {
    using enum PolicyField::Flag;
    const QStringList verdicts{"allow", "ask", "deny"};
    const QStringList modes{"off", "warn", "ask", "deny"};
    const PolicyField verdict{"verdict", tr("Verdict"), {}, Required, 0, verdicts};
    const auto fallback = [&](const QString& section) {
        return PolicyField{section + ".default", tr("Where no rule matches"), {}, 0, 0, verdicts};
    };
    return {
        {tr("Builds on"), tr("Presets and files whose rules are inherited. An allow cannot undo their ask or deny."),
         {{"extends", tr("Presets and files"), "balanced, ./team.yaml", List, 400}}},
        {tr("Network"), tr("Of the rules that match a request, the strictest wins."), {fallback("network")},
         "network.rules", tr("Add a host"),
         {{"host", tr("Host"), "*.example.com", Required, 170},
          verdict,
          {"methods", tr("Methods"), tr("all"), List | Rare, 100},
          {"paths", tr("Paths"), tr("all"), List | Rare, 200},
          {"ports", tr("Ports"), "80, 443", List | Rare, 80},
          {"programs", tr("Programs"), tr("all"), List | Rare, 110},
          {"git", tr("Git"), "fetch, push", List | Rare, 100},
          {"refs", tr("Refs"), "agent/*", List | Rare, 110},
          {"graphql", tr("GraphQL"), "query", List | Rare, 100},
          {"protocol", tr("Protocol"), "http", Rare, 90}}},
        {tr("Commands"), tr("Seen through chains, wrappers and options. What cannot be read asks."),
         {fallback("commands")}, "commands.rules", tr("Add a command"),
         {{"match", tr("Command"), "git push --force", Required, 170}, verdict}},
        {tr("Edits"), tr("Files that an agent's own tools write."), {fallback("edits")}, "edits.rules",
         tr("Add paths"), {{"paths", tr("Paths"), ".github/**", List | Required, 170}, verdict}},
        {tr("Tools"), tr("Calls to MCP servers."), {fallback("tools")}, "tools.rules", tr("Add a tool"),
         {{"tool", tr("Tool"), "delete_*", Required, 170}, verdict, {"server", tr("Server"), tr("all"), Rare}}},
        {tr("SQL"), tr("Statements to PostgreSQL."), {fallback("sql")}, "sql.rules", tr("Add statements"),
         {{"statements", tr("Statements"), "select, show", List | Required, 170}, verdict}},
        {tr("Secrets"), tr("The agent sees a placeholder, and only these hosts get the value."), {}, "secrets",
         tr("Add a secret"),
         {{"env", tr("Variable"), "GITHUB_TOKEN", Required},
          {"hosts", tr("Hosts"), "api.github.com", List | Required},
          {"headers", tr("Headers"), "authorization", List | Rare},
          {"optional", tr("Optional"), {}, Rare, 0, {"true", "false"}}}},
        {tr("Inspection"), tr("What happens when a scanner finds something."),
         {{"inspect.secrets", tr("Secrets in what is sent"), {}, 0, 0, modes},
          {"inspect.entropy", tr("Random-looking URLs"), {}, 0, 0, modes},
          {"inspect.injection", tr("Prompt injection"), {}, 0, 0, modes},
          {"inspect.tools", tr("Dangerous tool calls"), {}, 0, 0, modes},
          {"inspect.canaries", tr("Canary variables"), "DEPLOY_TOKEN", List, 260}}},
        {tr("Files"), tr("What a sandbox sees besides the repository, and what it does not."),
         {{"files.hide", tr("Hide"), ".env, secrets/**", List, 180},
          {"files.read", tr("Read"), "~/datasets", List, 180},
          {"files.write", tr("Write"), "~/out", List, 180}}},
        {tr("Budgets"), tr("Limits on traffic."), {}, "network.limits", tr("Add a budget"),
         {{"host", tr("Host"), "*", Required},
          {"requests_per_minute", tr("Requests a minute"), "600", 0, 110},
          {"bytes_sent", tr("Sent"), "10MB", 0, 70},
          {"bytes_received", tr("Received"), "2GiB", Rare, 70},
          {"per", tr("Counted per"), {}, Rare, 0, {"host", "run"}}}},
        {tr("Company network"), tr("A proxy that connections go through, and further roots to trust."),
         {{"network.upstream_proxy", tr("Proxy"), "http://proxy.example.com:3128", 0, 220},
          {"network.no_proxy", tr("Reached directly"), "*.example.com", List},
          {"network.trust", tr("Certificates"), "certs/ca.pem", List}}},
        {tr("Approvals"), tr("A question that nobody answers is denied. Audit mode only records."),
         {{"approvals.timeout", tr("Seconds to answer"), "300", 0, 120},
          {"mode", tr("Mode"), {}, 0, 0, {"enforce", "audit"}}}},
    };
}

} // namespace nodgate::gui
