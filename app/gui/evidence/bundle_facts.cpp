#include "app/gui/evidence/bundle_facts.h"

#include "app/gui/workflows/workflow_looks.h"

namespace nodgate::gui {
namespace {

Entry factOfNode(const Json& node, const Json& runs) {
    QStringList lines{node["kind"].str() == "gate" ? Tone::tr("Human gate") : chainOf(node)};
    for (const Json& run : runs.items()) {
        if (run["node"] == node["name"]) {
            const Json& identity = run["identity"];
            lines << Tone::tr("Run %1, with %3 receipts\nIdentity: %2")
                         .arg(shown(run["run"].str()),
                              identity.isObject() ? identityText(identity) : shown(identity.str()),
                              QString::number(run["receipts"].integer()));
        }
    }
    for (const Json& output : node["outputs"].items()) {
        if (!output["sha256"].str().empty()) {
            lines << Tone::tr("Made %1 · %2").arg(shown(output["name"].str()), shortDigest(output["sha256"]));
        }
    }
    return {.title = shown(elided(node["name"].str(), 60)),
            .detail = lines.join('\n').left(2000),
            .look = lookOfProgress(node)};
}

} // namespace

std::vector<Entry> factsOfWorkflowBundle(const Json& result) {
    const Json& workflow = result["record"];
    if (workflow.isNull()) {
        return {};
    }
    const Json::Array& files = result["files"].items();
    const auto whole =
        std::ranges::count_if(files, [](const Json& file) { return file["problem"].isNull(); });
    std::vector<Entry> facts{
        {.title = Tone::tr("Files"), .detail = Tone::tr("%1 of %2 as signed").arg(whole).arg(files.size())}};
    // Of a broken bundle, this would be mere claims.
    if (result["status"].str() == "broken") {
        return facts;
    }
    facts.push_back(
        {.title = Tone::tr("Outcome"), .detail = tallyOf(workflow), .look = lookOfProgress(workflow)});
    for (const Json& node : workflow["nodes"].items()) {
        facts.push_back(factOfNode(node, result["runs"]));
    }
    for (const Json& approval : result["approvals"].items()) {
        const Entry signature = entryOfSignature(approval);
        facts.push_back({.title = Tone::tr("Approval"),
                         .detail = (signature.detail + '\n' + signature.note).left(2000),
                         .look = {"signature", signature.title, Tone::Good}});
    }
    return facts;
}

} // namespace nodgate::gui
