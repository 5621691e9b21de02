#include "app/gui/approvals/approval_wording.h"

#include "app/gui/workflows/workflow_looks.h"

namespace nodgate::gui {

QString ApprovalWording::host() const {
    // A host's end says whose it is, so only what is too long for any host is cut.
    constexpr std::size_t longestHost = 260;
    const QString full = shown(elided(request()["host"].str(), longestHost));
    const QString usualPort = ":443";
    return request()["url"].str().starts_with("https:") && full.endsWith(usualPort)
               ? full.chopped(usualPort.size())
               : full;
}

QStringList ApprovalWording::operationNames(const char* key) const {
    QStringList names;
    for (const Json& operation : m_approval["operations"].items()) {
        const Json& value = operation[key];
        for (const Json& name : value.isString() ? Json::Array{value} : value.items()) {
            names << shown(name.str());
        }
    }
    names.removeDuplicates();
    return names;
}

QString ApprovalWording::requestTitle() const {
    const QStringList kinds = operationNames("kind");
    if (request()["url"].str().starts_with("postgres:")) {
        return tr("Connect to the database at %1").arg(host());
    }
    if (kinds.contains("git")) {
        return (operationNames("name").contains("fetch") ? tr("Fetch from %1") : tr("Push to %1"))
            .arg(host());
    }
    if (operationNames("type").contains("mutation")) {
        return tr("GraphQL mutation at %1").arg(host());
    }
    if (headLines().contains("upgrade: websocket", Qt::CaseInsensitive)) {
        return tr("Open a WebSocket to %1").arg(host());
    }
    return tr("%1 to %2").arg(shown(elided(request()["method"].str(), 16)), host());
}

QString ApprovalWording::teamTitle() const {
    if (kind() == "gate") {
        const Json::Array& artifacts = m_approval["artifacts"].items();
        return artifacts.empty()      ? tr("Let the workflow go on")
               : artifacts.size() > 1 ? tr("Sign %1 artifacts").arg(artifacts.size())
                                      : tr("Sign %1").arg(shown(artifacts[0]["name"].str()));
    }
    if (kind() == "request") {
        return tr("Answer the agent's question");
    }
    return m_approval["direction"].str() == "in"
               ? tr("Take a message from %1").arg(shown(elided(m_approval["from"].str(), 80)))
               : tr("Send a message to %1").arg(shown(elided(m_approval["to"].str(), 80)));
}

QString ApprovalWording::browserTitle() const {
    const std::string& action = m_approval["action"].str();
    if (action == "download") {
        // A page can make a file itself, which then comes from no host.
        return host().isEmpty() ? tr("Download a file that the page made")
                                : tr("Download a file from %1").arg(host());
    }
    return (action == "upload"   ? tr("Upload a file to %1")
            : action == "submit" ? tr("Submit a form to %1")
                                 : tr("Act in the browser at %1"))
        .arg(host());
}

QVariantList ApprovalWording::signatures() const {
    QVariantList remarks;
    for (const Json& artifact : m_approval["artifacts"].items()) {
        QStringList signers;
        for (const Json& approval : m_approval["signed"].items()) {
            if (approval["sha256"] == artifact["sha256"]) {
                signers << signerOf(approval);
            }
        }
        const QString name = shown(artifact["name"].str());
        remarks << (signers.isEmpty()
                        ? remark({"minus", tr("Unsigned")}, tr("Nobody has signed %1 yet.").arg(name))
                        : remark({"shield_check", tr("Signed"), Tone::Good},
                                 tr("%1, by %2").arg(name, signers.join(", "))));
    }
    if (!remarks.isEmpty()) {
        remarks.prepend(
            remark({"signature", tr("Your key"), Tone::Accent}, tr("Allow signs exactly these bytes.")));
    }
    return remarks;
}

QString ApprovalWording::title() const {
    if (kind() == "gate" || kind() == "message" || kind() == "request") {
        return teamTitle();
    }
    if (kind() == "browser") {
        return browserTitle();
    }
    if (kind() == "http") {
        return requestTitle();
    }
    if (kind() == "command") {
        return tr("Run a command");
    }
    if (kind() == "container") {
        return (m_approval.has("direction") ? tr("Take output from the container %1")
                                            : tr("Run a command in the container %1"))
            .arg(host());
    }
    if (kind() == "edit") {
        const std::size_t files = m_approval["paths"].items().size();
        return files > 1 ? tr("Edit %1 files").arg(files) : tr("Edit a file");
    }
    if (kind() == "sql") {
        const QStringList statements = operationNames("name");
        const bool few = !statements.isEmpty() && statements.size() < 4;
        return tr("Run %1 at %2").arg(few ? statements.join(", ").toUpper() : tr("SQL"), host());
    }
    if (kind() == "websocket") {
        const std::string& summary = m_approval["summary"].str();
        return (summary.substr(0, summary.rfind(' ')).ends_with(" from")
                    ? tr("Take a WebSocket message from %1")
                    : tr("Send a WebSocket message to %1"))
            .arg(host());
    }
    return (kind() == "response"                      ? tr("Take a reply from %1")
            : kind() == "a2a"                         ? tr("Exchange a message with the agent at %1")
            : operationNames("kind").contains("tool") ? tr("Call a tool on %1")
                                                      : tr("Exchange an MCP message with %1"))
        .arg(host());
}

QString ApprovalWording::subject() const {
    return shown((kind() == "http" || kind() == "browser" ? request()["url"] : m_approval["summary"]).str());
}

QVariantList ApprovalWording::facts() const {
    QVariantList facts;
    const auto add = [&facts](const QString& name, const QString& text) {
        if (!text.isEmpty()) {
            facts << QVariantMap{{"name", name}, {"text", text}};
        }
    };
    for (const Json& artifact : m_approval["artifacts"].items()) {
        const bool alone = m_approval["artifacts"].items().size() == 1;
        add(tr("SHA-256"), shown(artifact["sha256"].str() + (alone ? "" : " " + artifact["name"].str())));
    }
    if (kind() == "message" && !m_approval["identity"].str().empty()) {
        add(tr("Peer"), shown(m_approval["identity"].str()) + " · " + lookOfTier(m_approval).word);
    }
    add(tr("Tool"), kind() == "mcp" ? operationNames("name").join(", ") : QString());
    add(tr("Refs"), operationNames("refs").join(", "));
    add(tr("Fields"), operationNames("fields").join(", "));
    add(tr("Program"), shown(m_approval["program"].str()));
    add(tr("Script"), shown(m_approval["script"].str()));
    add(tr("Container"), shown(m_approval["container_id"].str().substr(0, 12)));
    add(tr("Folder"), shown(m_approval["cwd"].str()));
    add(tr("Paths"), shown(join(m_approval["paths"].toStrings(), ", ")));
    return facts;
}

QStringList ApprovalWording::headLines() const {
    QStringList lines;
    if (!request()["url"].str().empty()) {
        lines << shown(trimmed(request()["method"].str() + " " + request()["url"].str()));
    }
    for (const Json& header : request()["headers"].items()) {
        lines << shown(join(header.toStrings(), ": "));
    }
    return lines;
}

/// Each value stays JSON on one line, so that none can pass for a further argument.
QString ApprovalWording::toolArguments() const {
    QStringList lines;
    try {
        const Json call = Json::parse(request()["body"].str());
        for (const auto& [name, value] : call["params"]["arguments"].members()) {
            lines << shown(join({name, value.dump()}, ": "));
        }
    } catch (const Error&) {
        return {}; // The message's own page still shows it.
    }
    return lines.join('\n');
}

QVariantList ApprovalWording::pages() const {
    QVariantList pages;
    const auto add = [&pages](const char* name, const QString& tab, const QString& text) {
        if (!text.isEmpty()) {
            pages << QVariantMap{{"name", name}, {"tab", tab}, {"text", text}};
        }
    };
    const bool runs = kind() == "command" || (kind() == "container" && !m_approval.has("direction"));
    const QString what = runs                  ? tr("Command, %1")
                         : kind() == "gate"    ? tr("Artifact, %1")
                         : kind() == "request" ? tr("The agent's own words, %1")
                         : kind() == "browser"
                             ? (m_approval["action"].str() == "submit" ? tr("Fields, %1") : tr("Details, %1"))
                         : kind() == "edit"                         ? tr("Change, %1")
                         : kind() == "sql"                          ? tr("Statements, %1")
                         : kind() == "http" || kind() == "response" ? tr("Body, %1")
                                                                    : tr("Message, %1");
    add("argumentsTab", tr("Arguments"), kind() == "mcp" ? toolArguments() : QString());
    add("bodyTab", what.arg(sizeText(request()["body_size"].integer())),
        shown(request()["body"].str(), Layout::KeepLines));
    add("headTab",
        request()["headers"].items().empty() || pages.size() > 1 ? tr("URL") : tr("URL and headers"),
        headLines().join('\n'));
    return pages;
}

QString ApprovalWording::whole() const {
    constexpr int mostCharacters = 240;
    QStringList parts = headLines();
    parts << shown(request()["body"].str());
    for (const QVariant& fact : facts()) {
        parts << tr("%1: %2").arg(fact.toMap()["name"].toString(), fact.toMap()["text"].toString());
    }
    for (const Json& sentence : m_approval["also"].items()) {
        parts << tr("Also: %1").arg(shown(sentence.str()));
    }
    parts.removeAll(QString());
    const QString text = parts.join(" · ");
    // A signature is given only at the card, which says that it is one.
    const bool plain =
        kind() != "gate" && !request()["body_truncated"].boolean() && m_approval["findings"].items().empty();
    return plain && title().size() + text.size() <= mostCharacters ? text : QString();
}

} // namespace nodgate::gui
