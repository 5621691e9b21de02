#include "app/gui/machine.h"

#include "app/gui/typed.h"
#include "core/rpc/client.h"
#include "core/rpc/release.h"

#include <QRegularExpression>

namespace nodgate::gui {

Machine::Machine(Connection& connection) : m_connection(connection) {
    connect(&connection, &Connection::changed, this, &Machine::changed);
}

QString Machine::daemon() const {
    const Json& hello = m_connection.greeting();
    return m_connection.online() ? tr("Version %1, running as process %2")
                                       .arg(shown(hello["version"].str()))
                                       .arg(hello["pid"].integer())
                                 : tr("Not running");
}

QString Machine::wrapCommand(const QString& server, const QString& policy, bool sandboxed) const {
    const auto word = [](const QString& text) {
        static const QRegularExpression plain("^[\\w@%+=:,./-]+$");
        return plain.match(text).hasMatch() ? text : QString::fromStdString(shellQuoted(text.toStdString()));
    };
    QStringList words{word(QString::fromStdString(siblingProgram("nodgate"))), "mcp", "wrap"};
    if (const QString given = policy.trimmed(); !given.isEmpty()) {
        words << "--policy" << word(namesPolicyFile(given.toStdString()) ? absolutePath(given) : given);
    }
    if (sandboxed) {
        words << "--runtime"
              << "sandbox";
    }
    return words.join(' ') + " -- " + server.trimmed();
}

void Machine::examineSoon() {
    QTimer::singleShot(2000, this, [this] {
        if (m_connection.online() && m_checks.count() == 0) {
            examine();
        }
    });
}

void Machine::examine() {
    m_connection.call(
        "key", Json::object(),
        [this](const Json& result, std::string&) {
            m_publicKey = shown(result["key"].str());
            Q_EMIT changed();
        },
        [](const Error&) {});
    setLook({"clock", tr("Checking")});
    m_connection.call(
        "doctor", Json::object({{"env", rpc::environmentToJson()}}),
        [this](const Json& report, std::string&) { setReport(report); },
        [this](const Error& error) {
            setLook({"minus", tr("Not checked")});
            Q_EMIT m_connection.callFailed(shown(error));
        });
}

void Machine::setReport(const Json& report) {
    std::vector<Entry> entries;
    const Json checks = Json(report["checks"]).push(rpc::releaseCheck(m_connection.greeting()));
    for (const Json& check : checks.items()) {
        if (check["name"].str().starts_with("agent.")) {
            continue; // Agents have a list of their own.
        }
        entries.push_back(
            {.title = shown(check["title"].str()),
             .detail = shown(check["detail"].str(), Layout::KeepLines),
             .note = check["ok"].boolean() ? QString() : shown(check["remedy"].str(), Layout::KeepLines),
             .look = lookOfCheck(check)});
    }
    m_checks.setEntries(std::move(entries));
    setLook(report["ok"].boolean() ? Look{"shield_check", tr("Ready"), Tone::Good}
                                   : Look{"warning", tr("Needs set-up"), Tone::Bad});
}

void Machine::setLook(Look look) {
    m_look = std::move(look);
    Q_EMIT changed();
}

} // namespace nodgate::gui
