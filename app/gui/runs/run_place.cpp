#include "app/gui/runs/run_place.h"

#include "app/gui/typed.h"

#include <QRegularExpression>

namespace nodgate::gui {
namespace {

constexpr const char* recentTargetsKey = "recentTargets";
constexpr int mostRecentTargets = 6;
constexpr QStringView withheldEnd = u"/…";

bool namesVariable(const QString& address) {
    static const QRegularExpression variable(R"(^\$\w*$)");
    return address.contains(variable);
}

/// Scheme, host and port; empty where they cannot be told from the rest.
QString originOfAddress(const QString& address) {
    static const QRegularExpression origin(
        R"(^([a-zA-Z]+://)(?:[^/?#]*@)?((?:[\w.-]+|\[[\w:.]+\])(?::\d+)?)(?:[/?#]|$))");
    const QRegularExpressionMatch match = origin.match(address);
    return match.captured(1) + match.captured(2);
}

bool isWithheld(const QString& address) {
    return address == originOfAddress(address) + withheldEnd.toString();
}

} // namespace

bool RunPlace::addressMasked() const {
    const QString address = m_address.trimmed();
    return !namesVariable(address) && !isWithheld(address);
}

QString RunPlace::addressNote() const {
    const QString origin = originOfAddress(m_address.trimmed());
    const QString where = origin.isEmpty() ? tr("That browser") : tr("The browser at %1").arg(origin);
    return hasAddress() ? tr("%1 has a network of its own, which the gate does not see.").arg(where)
                        : QString();
}

bool RunPlace::makesMachine() const {
    const QString target = m_target.trimmed();
    return target.startsWith('$') ||
           (target.contains("://") && !target.startsWith("ssh://", Qt::CaseInsensitive));
}

QStringList RunPlace::recentTargets() const {
    QStringList targets;
    for (const QString& target : m_settings.value(recentTargetsKey, QStringList()).toStringList()) {
        targets << shown(target.toStdString());
    }
    return targets.mid(0, mostRecentTargets);
}

Json RunPlace::params(const QString& runtime) const {
    Json params = Json::object();
    const auto add = [&params](const char* key, const QString& text) {
        if (!text.trimmed().isEmpty()) {
            params.set(key, typedText(text));
        }
    };
    if (runtime == "remote") {
        add("remote", m_target);
    } else if (runtime == "browser") {
        add("remote", m_address);
        add("browser_profile", m_profile);
    }
    return params;
}

QString RunPlace::whatIsMissing(const QString& runtime) const {
    if (runtime == "remote" && m_target.trimmed().isEmpty()) {
        return tr("No machine is named.\nType one under “Target”, such as ssh://HOST.");
    }
    if (runtime == "browser" && isWithheld(m_address.trimmed())) {
        return tr("Only the host of the browser's address was kept, since the rest may hold a key.\n"
                  "Type the whole of it under “Address”, or $NAME for a variable that holds it.");
    }
    return {};
}

void RunPlace::fill(const Json& settings) {
    const bool browser = equalsIgnoringCase(settings["runtime"].str(), "browser");
    const QString remote = QString::fromStdString(settings["remote"].str());
    m_target = browser ? QString() : remote;
    m_address = browser ? remote : QString();
    m_profile = QString::fromStdString(settings["browser_profile"].str());
    Q_EMIT edited();
}

void RunPlace::remember(const Json& run) {
    if (run["runtime"].str() == "remote" && !run["remote"].str().empty()) {
        QStringList targets = QStringList{shown(run["remote"].str())} + recentTargets();
        targets.removeDuplicates();
        m_settings.setValue(recentTargetsKey, targets.mid(0, mostRecentTargets));
        Q_EMIT recentChanged();
    }
}

Json withoutBrowserKey(const Json& settings) {
    const QString address = QString::fromStdString(settings["remote"].str());
    const QString origin = originOfAddress(address);
    if (!equalsIgnoringCase(settings["runtime"].str(), "browser") || address == origin ||
        namesVariable(address)) {
        return settings;
    }
    return Json(settings).set("remote", (origin + withheldEnd.toString()).toStdString());
}

} // namespace nodgate::gui
