#include "app/gui/approvals/approval.h"

#include "app/gui/typed.h"
#include "core/base/clock.h"

#include <QPointer>

namespace nodgate::gui {

Approval::Approval(Connection& connection, Json approval, QObject* parent)
    : QObject(parent), m_connection(connection), m_approval(std::move(approval)) {
    connect(&m_countdown, &QTimer::timeout, this, &Approval::changed);
    m_countdown.start(1000);
}

bool Approval::shows(const Json& approval) const {
    return !m_withdrawn && approval["id"] == m_approval["id"] && approval["digest"] == m_approval["digest"];
}

void Approval::update(const Json& approval) {
    m_approval.set("count", approval["count"]).set("expires_ms", approval["expires_ms"]);
    Q_EMIT changed();
}

void Approval::withdraw() {
    if (!std::exchange(m_withdrawn, true)) {
        constexpr int timerSlackMs = 1000;
        m_expired = nowMs() + timerSlackMs >= m_approval["expires_ms"].integer();
        m_countdown.stop();
        setTicked(false);
        Q_EMIT changed();
    }
}

QVariantList Approval::findings() const {
    QVariantList remarks;
    for (const Json& finding : m_approval["findings"].items()) {
        remarks << remark(lookOfFinding(finding), findingText(finding));
    }
    return remarks;
}

Json Approval::offerOf(const QString& scope) const {
    for (const Json& offer : m_approval["scopes"].items()) {
        if (offer["scope"].str() == scope.toStdString()) {
            return offer;
        }
    }
    return {};
}

QVariantList Approval::scopes() const {
    const auto choice = [this](const QString& scope, const QString& name) {
        return QVariantMap{
            {"scope", scope}, {"name", name}, {"offered", scope == "once" || !offerOf(scope).isNull()}};
    };
    return {choice("once", tr("Once")), choice("run", tr("This run")), choice("repo", tr("Repository")),
            choice("time", tr("A time"))};
}

QString Approval::scopeLimit() const {
    const std::string& limit = m_approval["scope_limit"].str();
    return limit.empty() ? QString() : tr("No answer outlasts this run, since %1.").arg(shown(limit));
}

void Approval::setFolded(bool folded) {
    if (std::exchange(m_folded, folded) != folded) {
        Q_EMIT foldedChanged();
    }
}

void Approval::setTicked(bool ticked) {
    ticked = ticked && open();
    if (std::exchange(m_ticked, ticked) != ticked) {
        Q_EMIT tickedChanged();
    }
}

void Approval::reveal() {
    setFolded(false);
    Q_EMIT wanted();
}

QString Approval::waiting() const {
    const std::int64_t count = m_approval["count"].integer(1);
    return count == 1 ? tr("1 request") : tr("First of %1 requests").arg(count);
}

Look Approval::look() const {
    switch (m_stage) {
    case Stage::Sending:
        return {"clock", tr("Answering")};
    case Stage::Allowed:
        return {"check", tr("Allowed"), Tone::Good};
    case Stage::Denied:
        return {"ban", tr("Denied"), Tone::Bad};
    case Stage::Waiting:
        break;
    }
    if (m_withdrawn) {
        return m_expired ? Look{"ban", tr("Timed out"), Tone::Bad} : Look{"minus", tr("No longer waits")};
    }
    const std::int64_t seconds =
        std::max<std::int64_t>(m_approval["expires_ms"].integer() - nowMs(), 0) / 1000;
    if (seconds >= 2 * 3600L) {
        return {"clock",
                seconds >= 48 * 3600L ? tr("%1 days left").arg(seconds / 86400)
                                      : tr("%1 hours left").arg((seconds + 1800) / 3600),
                Tone::Warn};
    }
    return {"clock", tr("%1:%2 left").arg(seconds / 60).arg(seconds % 60, 2, 10, QChar('0')),
            seconds < 30 ? Tone::Bad : Tone::Warn};
}

void Approval::allow(const QString& note) {
    answer(Json::object({{"verdict", "allow"},
                         {"scope", m_scope.toStdString()},
                         {"seconds", m_seconds},
                         {"note", typedText(note)}}),
           Stage::Allowed);
}

void Approval::allowOnce() {
    answer(Json::object({{"verdict", "allow"}, {"scope", "once"}}), Stage::Allowed);
}

void Approval::deny(const QString& note) {
    answer(Json::object({{"verdict", "deny"}, {"scope", "once"}, {"note", typedText(note)}}), Stage::Denied);
}

void Approval::answer(Json params, Stage outcome) {
    if (!open()) {
        return;
    }
    setTicked(false);
    setStage(Stage::Sending);
    params.set("approval", m_approval["id"]).set("digest", m_approval["digest"]);
    // The card may be gone before its reply comes.
    const QPointer<Approval> self(this);
    m_connection.call(
        "approval.answer", std::move(params),
        [self, outcome](const Json&, std::string&) {
            if (self) {
                self->setStage(outcome);
            }
        },
        [self, &connection = m_connection](const Error& error) {
            Q_EMIT connection.callFailed(shown(error));
            if (self) {
                self->setStage(Stage::Waiting);
            }
        });
}

void Approval::setStage(Stage stage) {
    m_stage = stage;
    Q_EMIT changed();
}

} // namespace nodgate::gui
