#pragma once

#include "app/gui/look.h"
#include "app/gui/settings.h"

namespace nodgate::gui {

/// The form's fields for the runtimes `remote` and `browser`. Both fill the param `remote`, but they are kept
/// apart: a browser's address may hold a key, and a target is shown and remembered.
class RunPlace : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The form owns its place")
    Q_PROPERTY(QString target MEMBER m_target NOTIFY edited)
    Q_PROPERTY(QString profile MEMBER m_profile NOTIFY edited)
    Q_PROPERTY(QString address MEMBER m_address NOTIFY edited)
    Q_PROPERTY(bool addressMasked READ addressMasked NOTIFY edited)
    Q_PROPERTY(QString addressNote READ addressNote NOTIFY edited)
    Q_PROPERTY(QStringList recentTargets READ recentTargets NOTIFY recentChanged)

public:
    explicit RunPlace(WindowSettings& settings) : m_settings(settings) {}

    /// Whether the address shows as dots. Only a variable's name and a host alone do not.
    bool addressMasked() const;
    /// What the address means for the run; empty while there is none.
    QString addressNote() const;
    bool hasAddress() const { return !m_address.trimmed().isEmpty(); }
    /// Whether the target makes a machine, to which an image and limits apply.
    bool makesMachine() const;
    /// Of the last runs that started, newest first.
    QStringList recentTargets() const;

    /// Members for `run.start`: those that are set, and apply to the runtime.
    Json params(const QString& runtime) const;
    /// Cause and remedy where these fields cannot start such a run; else empty.
    QString whatIsMissing(const QString& runtime) const;
    void fill(const Json& settings);
    /// Notes the target of a run that has started.
    void remember(const Json& run);

Q_SIGNALS:
    void edited();
    void recentChanged();

private:
    WindowSettings& m_settings;
    QString m_target;
    QString m_profile;
    QString m_address;
};

/// A run's settings as a file may hold them: a browser's address is cut after its host, as the daemon cuts
/// it.
Json withoutBrowserKey(const Json& settings);

} // namespace nodgate::gui
