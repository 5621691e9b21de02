#include "app/gui/approvals/approval_records.h"

#include <QDateTime>
#include <QLocale>

namespace nodgate::gui {
namespace {

QString answerMoment(const QDateTime& moment) {
    const QDateTime local = moment.toLocalTime();
    const QString time = local.toString("HH:mm");
    return local.date() == QDate::currentDate() ? time : QLocale().toString(local.date(), "d MMM ") + time;
}

} // namespace

ApprovalRecords::ApprovalRecords(Connection& connection) : m_connection(connection) {
    connect(&connection, &Connection::opened, this, &ApprovalRecords::refresh);
    connect(&connection, &Connection::eventArrived, this, [this](const Json& head) {
        const std::string& event = head["event"].str();
        if (m_view == Grants ? event == "grants.changed"
                             : event == "approvals.changed" || event == "run.removed") {
            refresh();
        }
    });
}

void ApprovalRecords::setView(int view) {
    m_view = view;
    setProblem({});
    Q_EMIT viewChanged();
    refresh();
}

void ApprovalRecords::setProblem(const QString& problem) {
    m_problem = problem;
    Q_EMIT loaded();
}

void ApprovalRecords::refresh() {
    if (m_view == History) {
        readHistory({});
    } else if (m_view == Grants) {
        m_read(
            "grant.list", Json::object(),
            [this](const Json& result, std::string&) {
                std::vector<Entry> entries;
                for (const Json& grant : result["grants"].items()) {
                    entries.push_back(entryOfGrant(grant));
                }
                m_grants.setEntries(std::move(entries));
                setProblem(capitalised(result["problem"].str()));
            },
            [this](const Error& error) { setProblem(shown(error)); });
    }
}

void ApprovalRecords::readHistory(const Json& before) {
    constexpr std::size_t page = 100;
    // Reading anew keeps as many as are shown, so that the view stays where it is.
    const std::size_t limit = before.isNull() ? std::max(page, m_answers.size()) : page;
    m_read(
        "approval.history", Json::object({{"before", before}, {"limit", limit}}),
        [this, anew = before.isNull()](const Json& result, std::string&) {
            m_answers.resize(anew ? 0 : m_answers.size());
            for (const Json& answer : result["answers"].items()) {
                m_answers.push_back(entryOfAnswer(answer));
            }
            m_history.setEntries(m_answers);
            m_older = result["next"];
            setProblem({});
        },
        [this](const Error& error) { setProblem(shown(error)); });
}

Entry ApprovalRecords::entryOfAnswer(const Json& answer) const {
    const std::string& scope = answer["scope"].str();
    const QString allowed = scope == "run"                  ? tr("Allowed for the run")
                            : scope == "repo"               ? tr("Allowed for the repository")
                            : scope == "time"               ? tr("Allowed for a time")
                            : answer["by"].str() == "grant" ? tr("Allowed by a grant")
                                                            : tr("Allowed once");
    const Look look = answer["verdict"].str() == "allow" ? Look{"check", allowed, Tone::Good}
                      : answer["by"].str() == "timeout"  ? Look{"clock", tr("Timed out"), Tone::Bad}
                                                         : Look{"ban", tr("Denied"), Tone::Bad};
    QStringList detail{answerMoment(QDateTime::fromString(shown(answer["time"].str()), Qt::ISODateWithMs)),
                       shown(elided(answer["run_name"].str(), 40)), shown(answer["by"].str())};
    if (answer["count"].integer() > 1) {
        detail << tr("%1 requests").arg(answer["count"].integer());
    }
    return {shown(answer["run"].str()), shown(answer["summary"].str()), detail.join(" · "),
            shown(answer["note"].str()), look};
}

Entry ApprovalRecords::entryOfGrant(const Json& grant) const {
    const auto moment = [&grant](const char* key) {
        return answerMoment(QDateTime::fromMSecsSinceEpoch(grant[key].integer()));
    };
    const std::string& scope = grant["scope"].str();
    const Look look = scope == "run" ? Look{"play", tr("For a run"), Tone::Accent}
                      : scope == "repo"
                          ? Look{"folder", tr("For a repository"), Tone::Accent}
                          : Look{"clock", tr("Until %1").arg(moment("expires_ms")), Tone::Accent};
    const QString where = scope == "run"
                              ? tr("In the run %1").arg(shown(grant["run_name"].str()))
                              : tr("In every run on %1").arg(shown(join(grant["repos"].toStrings(), ", ")));
    const QString id = shown(grant["id"].str());
    const QString made =
        tr("Made %2 by %3\n%1 · uses: %4")
            .arg(id, moment("created_ms"), shown(grant["by"].str()), shown(grant["uses"].dump()));
    return {id, shown(grant["what"].str()), where + '\n' + made,
            shown(grant["rule"].str(), Layout::KeepLines), look};
}

void ApprovalRecords::revoke(const QString& grant) {
    m_connection.call("grant.revoke", Json::object({{"grant", grant.toStdString()}}),
                      [&connection = m_connection](const Json& result, std::string&) {
                          if (const std::string& warning = result["warning"].str(); !warning.empty()) {
                              Q_EMIT connection.callFailed(
                                  tr("The grant is revoked. %1").arg(shown(warning)));
                          }
                      });
}

} // namespace nodgate::gui
