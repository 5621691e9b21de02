#include "app/gui/policy/policy_trial.h"

#include <QRegularExpression>

namespace nodgate::gui {

PolicyTrial::PolicyTrial(const Connection& connection) : m_tool(connection) {
    m_delay.setSingleShot(true);
    m_delay.setInterval(120);
    connect(&m_delay, &QTimer::timeout, this, &PolicyTrial::decide);
    // An answer to another question must not stay on show.
    connect(this, &PolicyTrial::asked, this, [this] {
        m_tool.cancel();
        show({});
        m_delay.start();
    });
}

QString PolicyTrial::hint() const {
    const char* example = m_kind == "http"      ? "POST https://api.example.com/v1/items"
                          : m_kind == "command" ? "git -C . push --force"
                          : m_kind == "edit"    ? ".github/workflows/ci.yml"
                          : m_kind == "tool"    ? R"(delete_file {"path": "/work/a"})"
                          : m_kind == "sql"
                              ? "DROP TABLE users"
                              : R"({"kind": "http_response", "url": "https://a.test/", "body": "…"})";
    return tr("such as %1").arg(example);
}

void PolicyTrial::setPolicy(const QString& file) {
    m_policy = file;
    Q_EMIT asked();
}

bool PolicyTrial::tryRule(const std::string& section, const Json& rule, const Json& denied) {
    const auto first = [&rule](const char* key, const char* fallback) {
        const Json& value = rule[key].items().empty() ? rule[key] : rule[key].items()[0];
        return QString::fromStdString(value.isString() ? value.str() : fallback)
            .replace(QRegularExpression("\\*+|^\\?"), "x");
    };
    if (section == "network" && !rule.has("protocol")) {
        const QString port = first("ports", "443");
        const QString host = first("host", "");
        const QString git = first("git", "");
        const QString path = git.isEmpty()   ? first("paths", "/")
                             : git == "push" ? "/x/x/git-receive-pack"
                                             : "/x/x/git-upload-pack";
        m_kind = "http";
        m_input =
            QString("%1 https://%2%3%4")
                .arg(first("methods", git.isEmpty() ? "GET" : "POST"),
                     host.contains(':') ? '[' + host + ']' : host, port == "443" ? "" : ':' + port, path);
    } else if (section == "commands" || section == "edits" || section == "tools") {
        m_kind = QString::fromStdString(section).chopped(1);
        m_input = first(section == "commands" ? "match" : section == "edits" ? "paths" : "tool", "x");
    } else {
        return false;
    }
    const std::string& method = denied["method"].str();
    const bool request = denied["url"].str().starts_with("http") && !method.empty() && method != "CONNECT";
    const std::string action = m_kind == "http"      ? (request ? method + ' ' + denied["url"].str() : "")
                               : m_kind == "command" ? denied["command"].str()
                                                     : "";
    // The field has one line, and shows its text as it is.
    if (!action.empty() && shown(action).toStdString() == action) {
        m_input = shown(action);
    }
    Q_EMIT asked();
    return true;
}

std::string PolicyTrial::actionLine() const {
    const QString input = m_input.trimmed();
    const auto part = [&input](int first, int last) {
        return input.section(' ', first, last, QString::SectionSkipEmpty).toStdString();
    };
    Json action = Json::object({{"kind", m_kind.toStdString()}});
    if (m_kind == "http") {
        const int at = QRegularExpression("^[A-Za-z]+ ").match(input).hasMatch() ? 1 : 0;
        const std::string url = part(at, at);
        action.set("method", at == 1 ? toUpper(part(0, 0)) : "GET")
            .set("url", url.find("://") == std::string::npos ? "https://" + url : url)
            .set("body", part(at + 1, -1));
    } else if (m_kind == "tool") {
        const Json params =
            Json::object({{"name", part(0, 0)},
                          {"arguments", part(1, -1).empty() ? Json::object() : Json::parse(part(1, -1))}});
        const Json call =
            Json::object({{"jsonrpc", "2.0"}, {"id", 1}, {"method", "tools/call"}, {"params", params}});
        action.set("kind", "mcp").set("messages", Json(Json::Array{call}));
    } else if (m_kind == "edit") {
        action.set("paths", Json::strings({input.toStdString()}));
    } else if (m_kind == "json") {
        return QString(input).replace('\n', ' ').toStdString();
    } else {
        action.set(m_kind == "sql" ? "statement" : "command", input.toStdString());
    }
    return action.dump();
}

void PolicyTrial::decide() {
    if (m_policy.isEmpty() || m_input.trimmed().isEmpty()) {
        return;
    }
    const auto fail = [this](const QString& why) { show(Json::object({{"reason", why.toStdString()}})); };
    const auto take = [this, fail](int status, const QString& output, const QString& errors) {
        const QString line = output.section('\n', 0, 0);
        status == 0 && line.endsWith('}') ? show(Json::parse(line.toStdString())) : fail(errors);
    };
    try {
        m_tool.collect({"check", "--policy", m_policy}, take, QByteArray::fromStdString(actionLine() + "\n"));
    } catch (const Error& error) {
        fail(tr("The arguments are not JSON: %1").arg(error.what()));
    }
}

void PolicyTrial::show(const Json& decision) {
    const std::string& verdict = decision["verdict"].str();
    const Look look = verdict == "allow"  ? Look{"check", tr("Allow"), Tone::Good}
                      : verdict == "ask"  ? Look{"bell", tr("Ask"), Tone::Warn}
                      : verdict == "deny" ? Look{"ban", tr("Deny"), Tone::Bad}
                                          : Look{"warning", tr("Not decided")};
    QVariantList findings;
    for (const Json& finding : decision["findings"].items()) {
        findings += remark(lookOfFinding(finding), findingText(finding));
    }
    m_result = decision.isNull() ? QVariantMap()
                                 : QVariantMap{{"verdict", shown(verdict)},
                                               {"word", look.word},
                                               {"glyph", look.glyph},
                                               {"tone", look.tone},
                                               {"rule", shown(decision["rule"].str())},
                                               {"reason", shown(decision["reason"].str(), Layout::KeepLines)},
                                               {"findings", findings}};
    Q_EMIT answered();
}

} // namespace nodgate::gui
