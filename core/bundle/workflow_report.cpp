#include "core/bundle/workflow_report.h"

#include "core/base/clock.h"
#include "core/bundle/format.h"

namespace nodgate::bundle {
namespace {

Html tableRow(std::initializer_list<Html> cells) {
    Html row;
    for (const Html& cell : cells) {
        row += Html::element("td", cell);
    }
    return Html::element("tr", row);
}

Html stateBadge(const std::string& state) {
    return Html::element(state == "succeeded" ? "b class=good"
                         : state == "failed"  ? "b class=bad"
                                              : "b class=warn",
                         state);
}

Html artifactLines(const Json& artifacts) {
    Html lines;
    for (const Json& artifact : artifacts.items()) {
        lines += Html::element("div", Html::text(artifact["name"].str()) +
                                          Html::element("small", artifact["sha256"].str().substr(0, 12)));
    }
    return lines;
}

} // namespace

void WorkflowReport::addReceipt(const Json& receipt) {
    m_chain.addReceipt(receipt);
    if (receipt["kind"].str() == "approval.signed") {
        const Json& approval = receipt["detail"]["signed"];
        m_approvals += tableRow(
            {Html::text(approval["node"].str()),
             Html::text(approval["by"].str()) + Html::element("small", approval["signer"].str()),
             Html::text(approval["artifact"].str()) + Html::element("small", approval["sha256"].str()),
             Html::text(formatTime(approval["time_ms"].integer()))});
    }
}

void WorkflowReport::addRun(const Json& record) {
    const Json& identity = record["identity"];
    m_runs[record["id"].str()] =
        Html::element("div", Html::text(identity["name"].str() + " (" + identity["tier"].str() + ", score " +
                                        identity["score"].dump() + ")") +
                                 Html::element("small", record["runtime"].str() + ", policy " +
                                                            record["policy_version"].str().substr(0, 12)) +
                                 Html::element("small", runBundleName(record["id"].str())));
}

Html WorkflowReport::steps(const Json& record) const {
    Html rows;
    for (const Json& node : record["nodes"].items()) {
        Html who = Html::text(node["kind"].str() == "gate" ? "the user" : "");
        for (const std::string& run : node["runs"].toStrings()) {
            who += m_runs.contains(run) ? m_runs.at(run)
                                        : Html::element("small", "run " + run + " is not in the bundle");
        }
        const std::string needs = join(node["needs"].toStrings(), ", ");
        rows += tableRow(
            {Html::text(node["name"].str()) + Html::element("small", needs.empty() ? "" : "after " + needs),
             stateBadge(node["state"].str()) + Html::element("small", node["error"].str()), who,
             artifactLines(node["inputs"]), artifactLines(node["outputs"])});
    }
    return Html::section("Steps", Html::table({"Node", "State", "Done by", "Inputs", "Outputs"}, rows));
}

std::string WorkflowReport::html(const Json& record, const std::string& key) const {
    const std::string& name = record["name"].str();
    const Html facts =
        Html::element("p", stateBadge(record["state"].str()) + Html::text(" " + record["error"].str())) +
        Html::element("p class=note", "Workflow " + record["id"].str() + ", signed by " + key);
    const Html body =
        Html::element("p class=note", "nodgate evidence of a workflow") + Html::element("h1", name) +
        m_chain.banner() + facts + steps(record) +
        Html::section("Signed approvals", Html::table({"Node", "By", "Artifact", "Time"}, m_approvals)) +
        m_chain.activity();
    return body.page("nodgate evidence: " + name);
}

} // namespace nodgate::bundle
