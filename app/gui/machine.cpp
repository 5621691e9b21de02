#include "app/gui/machine.h"

#include "core/rpc/client.h"

namespace nodgate::gui {

Machine::Machine(Connection& connection) : m_connection(connection) {
    connect(&connection, &Connection::opened, this, &Machine::examine);
}

void Machine::examine() {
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
    for (const Json& check : report["checks"].items()) {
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
