#include "app/gui/evidence/bundle_facts.h"

#include "app/gui/workflows/workflow_looks.h"

namespace nodgate::gui {
namespace {

Look lookOfSigner(const Json& result) {
    const std::string& state = result["signer_state"].str();
    const bool checked = result["signer_checked"].boolean();
    if (checked && result["record"].isNull()) {
        return {"cross", Tone::tr("Not accepted"), Tone::Bad};
    }
    if (state == "distrusted") {
        return {"cross", Tone::tr("A past key of yours that you no longer trust"), Tone::Bad};
    }
    const QString known = state == "current"   ? Tone::tr("Your own key")
                          : state == "retired" ? Tone::tr("A past key of yours")
                          : state == "trusted"
                              ? Tone::tr("Trusted: %1").arg(shown(elided(result["signer_name"].str(), 40)))
                              : QString();
    if (checked) {
        return {"shield_check", (Tone::tr("The key you expect") + (known.isEmpty() ? "" : ". " + known)),
                Tone::Good};
    }
    return known.isEmpty() ? Look{"warning", Tone::tr("Unchecked: anyone can sign a bundle"), Tone::Warn}
                           : Look{"shield_check", known, Tone::Good};
}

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

/// Its outcome, each node with its runs and artifacts, and who signed what.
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

} // namespace

std::vector<Entry> factsOfBundle(const Json& result) {
    constexpr std::size_t mostRows = 100;
    const auto text = [](const std::string& value) { return shown(elided(value, 2000), Layout::KeepLines); };
    const bool ofWorkflow = result["kind"].str() == "workflow";
    std::vector<Entry> entries;
    if (const std::string& signer = result["signer"].str(); !signer.empty()) {
        entries.push_back(
            {.title = Tone::tr("Signed by"), .detail = text(signer), .look = lookOfSigner(result)});
    }
    const Json& run = result["record"];
    for (const auto& [title, value] :
         {std::pair{ofWorkflow ? Tone::tr("Workflow") : Tone::tr("Run"), run["name"].str()},
          {Tone::tr("Task"), ofWorkflow ? "" : run["task"].str()},
          {Tone::tr("Command"), join(run["command"].toStrings(), " ")},
          {Tone::tr("Runtime"), run["runtime"].str()},
          {Tone::tr("Policy"), run["policy"].str()}}) {
        if (!value.empty()) {
            entries.push_back({.title = title, .detail = text(value)});
        }
    }
    for (const Json& control : run["controls"].items()) {
        if (entries.size() < mostRows / 2) {
            entries.push_back(
                {.title = shown(elided(control["title"].str(), 60)), .look = lookOfControl(control)});
        }
    }
    if (ofWorkflow) {
        std::ranges::move(factsOfWorkflowBundle(result), std::back_inserter(entries));
    }
    for (const Json& file : result["files"].items()) {
        const bool whole = file["problem"].isNull();
        if (whole && ofWorkflow) {
            continue;
        }
        entries.push_back({.title = shown(elided(file["name"].str(), 20)),
                           .detail = whole ? sizeText(file["bytes"].integer()) : text(file["problem"].str()),
                           .look = whole ? Look{"check", Tone::tr("As signed"), Tone::Good}
                                         : Look{"cross", Tone::tr("Broken"), Tone::Bad}});
    }
    entries.resize(std::min(entries.size(), ofWorkflow ? 40 * mostRows : mostRows));
    return entries;
}

} // namespace nodgate::gui
