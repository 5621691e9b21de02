#include "app/gui/look.h"

#include "app/gui/wording.h"

#include <QLocale>

#include <map>

namespace nodgate::gui {
namespace {

/// A word that this window does not know is shown as it came.
Look lookUp(const std::map<std::string, Look>& looks, const std::string& name) {
    const auto found = looks.find(name);
    return found != looks.end() ? found->second : Look{"dot", capitalised(name)};
}

Look lookOfExit(std::int64_t code) {
    if (code == 0) {
        return {"check", Tone::tr("Finished"), Tone::Good};
    }
    if (code > 128) {
        return {"stop", Tone::tr("Stopped")};
    }
    return {"cross", Tone::tr("Exit %1").arg(code), Tone::Bad};
}

/// By a receipt's verdict, or by its kind.
const std::map<std::string, Look>& receiptLooks() {
    static const std::map<std::string, Look> looks{
        {"allow", {"check", Tone::tr("Allowed"), Tone::Good}},
        {"ask", {"bell", Tone::tr("Asked"), Tone::Warn}},
        {"deny", {"ban", Tone::tr("Denied"), Tone::Bad}},
        {"start", {"plus", Tone::tr("Started"), Tone::Accent}},
        {"running", {"play", Tone::tr("Running"), Tone::Accent}},
        {"result", {"arrow", Tone::tr("Result")}},
        {"rejected", {"ban", Tone::tr("Rejected"), Tone::Bad}},
        {"pause", {"pause", Tone::tr("Paused")}},
        {"resume", {"play", Tone::tr("Resumed"), Tone::Accent}},
        {"stop", {"stop", Tone::tr("Stopped")}},
        {"worker", {"warning", Tone::tr("Worker"), Tone::Warn}},
        {"clock", {"clock", Tone::tr("Clock"), Tone::Warn}},
        {"exit", {"flag", Tone::tr("Ended")}},
        {"failed", {"warning", Tone::tr("Failed"), Tone::Bad}},
        {"checkpoint", {"checkpoint", Tone::tr("Checkpoint")}},
        {"rewind", {"rewind", Tone::tr("Rewind"), Tone::Accent}},
        {"land", {"branch", Tone::tr("Land"), Tone::Accent}},
        {"grant", {"key", Tone::tr("Granted"), Tone::Accent}},
        {"revoke", {"key", Tone::tr("Revoked")}},
        {"reopen", {"pencil", Tone::tr("Reopened")}},
        {"finding", {"warning", Tone::tr("Warning"), Tone::Warn}},
        {"policy", {"sliders", Tone::tr("Policy"), Tone::Accent}},
        {"threat", {"warning", Tone::tr("Threat"), Tone::Bad}},
        {"skill", {"book", Tone::tr("Skill"), Tone::Accent}},
        {"placed", {"server", Tone::tr("Placed"), Tone::Accent}},
        {"link", {"link", Tone::tr("Link")}},
        {"takeover", {"pointer", Tone::tr("Taken over"), Tone::Warn}},
        {"screenshot", {"camera", Tone::tr("Screenshot")}},
        {"claim", {"speech", Tone::tr("Unverified"), Tone::Warn}},
        {"node.start", {"play", Tone::tr("Started"), Tone::Accent}},
        {"node.end", {"flag", Tone::tr("Ended")}},
        {"approval.signed", {"signature", Tone::tr("Signed"), Tone::Good}},
        {"interrupt", {"pause", Tone::tr("Interrupted"), Tone::Warn}},
        {"end", {"flag", Tone::tr("Ended")}},
        {"seal", {"lock", Tone::tr("Sealed"), Tone::Good}}};
    return looks;
}

} // namespace

Look lookOfRun(const Json& run) {
    static const std::map<std::string, Look> looks{
        {"starting", {"clock", Tone::tr("Starting"), Tone::Accent}},
        {"running", {"play", Tone::tr("Running"), Tone::Accent}},
        {"waiting", {"bell", Tone::tr("Waiting"), Tone::Warn}},
        {"paused", {"pause", Tone::tr("Paused")}},
        {"failed", {"warning", Tone::tr("Failed"), Tone::Bad}}};
    const std::string& state = run["state"].str();
    if (run["interrupted"].boolean()) {
        return {"warning", Tone::tr("Interrupted"), Tone::Warn};
    }
    if (state == "running" && run["link"].str() == "lost") {
        return {"link_broken", Tone::tr("Reconnecting"), Tone::Warn};
    }
    if (state == "running" && run["browser"]["taken_over"].boolean()) {
        return {"pointer", Tone::tr("Taken over"), Tone::Warn};
    }
    if (state == "running" && run["activity"].str() == "waiting") {
        return {"speech", Tone::tr("Needs input"), Tone::Warn};
    }
    return state == "exited" ? lookOfExit(run["exit_code"].integer(-1)) : lookUp(looks, state);
}

Look lookOfLink(const std::string& link) {
    static const std::map<std::string, Look> looks{
        {"", {}},
        {"connecting", {"clock", Tone::tr("Connecting"), Tone::Accent}},
        {"up", {"link", Tone::tr("Link up"), Tone::Good}},
        {"lost", {"link_broken", Tone::tr("Link lost"), Tone::Warn}}};
    return lookUp(looks, link);
}

Look lookOfControl(const Json& control) {
    static const std::map<std::string, Look> looks{
        {"enforced", {"shield_check", Tone::tr("Enforced"), Tone::Good}},
        {"cooperative", {"warning", Tone::tr("Cooperative"), Tone::Warn}},
        {"off", {"ban", Tone::tr("Off"), Tone::Bad}}};
    return lookUp(looks, control["level"].str());
}

Look lookOfCheck(const Json& check) {
    if (check["ok"].boolean()) {
        return {"check", Tone::tr("Ready"), Tone::Good};
    }
    return check["required"].boolean() ? Look{"cross", Tone::tr("Missing"), Tone::Bad}
                                       : Look{"warning", Tone::tr("Unavailable"), Tone::Warn};
}

Look lookOfReceipt(const Json& receipt) {
    const std::map<std::string, Look>& looks = receiptLooks();
    const std::string& kind = receipt["kind"].str();
    const std::string& verdict = receipt["verdict"].str();
    if (const std::string& would = receipt["detail"]["would"].str(); !would.empty()) {
        return {"eye", Tone::tr("Would %1").arg(shown(would)), Tone::Warn};
    }
    if (kind == "node.end" && receipt["detail"]["state"].str() != "succeeded") {
        return looks.at("failed");
    }
    if (kind == "threat" && receipt["detail"]["level"].str() == "normal") {
        return {"check", Tone::tr("Threat")};
    }
    if (kind != "finding" && verdict == "allow" && !receipt["detail"]["findings"].items().empty()) {
        return {"warning", Tone::tr("Allowed"), Tone::Warn};
    }
    if (verdict == "allow" && kind == "approval.verified") {
        return {"shield_check", Tone::tr("Verified"), Tone::Good};
    }
    if (verdict == "allow" && kind == "message") {
        return {"speech", Tone::tr("Message"), Tone::Good};
    }
    if (kind == "link" && receipt["detail"].has("link")) {
        return lookOfLink(receipt["detail"]["link"].str());
    }
    if (kind == "takeover" && !receipt["detail"]["on"].boolean()) {
        return {"globe", Tone::tr("Handed back")};
    }
    if (kind == "browser" || kind == "container") {
        Look look = lookUp(looks, verdict.empty() ? kind : verdict);
        look.glyph = verdict == "ask" || verdict == "deny" ? look.glyph : kind == "browser" ? "globe" : "box";
        return look;
    }
    return lookUp(looks, looks.contains(kind) || verdict.empty() ? kind : verdict);
}

Look lookOfFile(const Json& file) {
    static const std::map<std::string, Look> looks{
        {"added", {"plus", Tone::tr("Added"), Tone::Good}},
        {"deleted", {"minus", Tone::tr("Deleted"), Tone::Bad}},
        {"modified", {"pencil", Tone::tr("Modified"), Tone::Accent}},
        {"renamed", {"arrow", Tone::tr("Renamed"), Tone::Accent}}};
    return lookUp(looks, file["status"].str());
}

Look lookOfFlag(const Json& flag) {
    static const std::map<std::string, Look> looks{
        {"executes", {"terminal", Tone::tr("Runs on your machine"), Tone::Warn}},
        {"secret", {"key", Tone::tr("Secret"), Tone::Bad}}};
    const std::string& kind = flag["kind"].str();
    return looks.contains(kind) ? looks.at(kind) : Look{"warning", capitalised(kind), Tone::Warn};
}

Look lookOfFinding(const Json& finding) {
    const std::string& severity = finding["severity"].str();
    const bool mild = severity == "low" || severity == "medium";
    return {"warning", capitalised(finding["kind"].str()) + " · " + shown(severity),
            mild ? Tone::Warn : Tone::Bad};
}

Look lookOfThreat(const Json& run) {
    static const std::map<std::string, Look> looks{
        {"", {}},
        {"normal", {}},
        {"warn", {"warning", Tone::tr("Threat: warned"), Tone::Warn}},
        {"narrow", {"warning", Tone::tr("Threat: narrowed"), Tone::Bad}},
        {"pause", {"warning", Tone::tr("Threat: paused"), Tone::Bad}}};
    return lookUp(looks, run["threat"].str());
}

Look lookOfProgress(const Json& record) {
    static const std::map<std::string, Look> looks{
        {"pending", {"clock", Tone::tr("Pending")}},
        {"running", {"play", Tone::tr("Running"), Tone::Accent}},
        {"waiting", {"bell", Tone::tr("Waiting"), Tone::Warn}},
        {"interrupted", {"pause", Tone::tr("Interrupted"), Tone::Warn}},
        {"succeeded", {"check", Tone::tr("Succeeded"), Tone::Good}},
        {"failed", {"cross", Tone::tr("Failed"), Tone::Bad}},
        {"stopped", {"stop", Tone::tr("Stopped")}},
        {"skipped", {"minus", Tone::tr("Skipped")}}};
    return lookUp(looks, record["state"].str());
}

Look lookOfTier(const Json& identity) {
    const std::string& tier = identity["tier"].str();
    return identity["revoked"].boolean() ? Look{"ban", Tone::tr("Revoked"), Tone::Bad}
           : tier == "certified"         ? Look{"shield_check", Tone::tr("Certified"), Tone::Good}
           : tier == "verified"          ? Look{"check", Tone::tr("Verified"), Tone::Accent}
                                         : Look{"minus", Tone::tr("Unverified")};
}

QVariant remark(const Look& look, const QString& text) {
    return QVariantMap{{"glyph", look.glyph}, {"word", look.word}, {"tone", look.tone}, {"text", text}};
}

QString findingText(const Json& finding) {
    const QString what = shown(finding[finding["detail"].str().empty() ? "id" : "detail"].str());
    const QString where = shown(finding["where"].str());
    return where.isEmpty() ? what : Tone::tr("%1 (%2)").arg(what, where);
}

QString identityText(const Json& identity) {
    return Tone::tr("%1 · %2 · score %3")
        .arg(shown(identity["name"].str()), lookOfTier(identity).word,
             QString::number(identity["score"].integer()));
}

QString shortDigest(const Json& digest) {
    return shown(digest.str().substr(0, 12));
}

QString shown(std::string_view text, Layout layout) {
    return QString::fromStdString(revealed(text, layout));
}

QString shown(const Error& error) {
    const std::string remedy = error.remedy().empty() ? "" : "\n" + error.remedy();
    return inWindowWords(shown(error.what() + remedy, Layout::KeepLines));
}

QString shownLines(const Json& sentences) {
    QStringList lines;
    for (const Json& sentence : sentences.items()) {
        lines << shown(sentence.str());
    }
    return lines.join('\n');
}

QString sizeText(std::int64_t bytes) {
    return QLocale().formattedDataSize(bytes, 1);
}

QString capitalised(std::string_view name) {
    const QString text = shown(name);
    return text.left(1).toUpper() + text.mid(1);
}

} // namespace nodgate::gui
