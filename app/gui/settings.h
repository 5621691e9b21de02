#pragma once

#include "core/base/files.h"

#include <QTimer>
#include <QVariantMap>
#include <QtQml/qqmlregistration.h>

namespace nodgate::gui {

/// What the window remembers, as JSON in one file. A file that is damaged or from a newer nodgate is
/// never overwritten: the window then starts with its defaults and remembers nothing.
class WindowSettings : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the settings")

public:
    explicit WindowSettings(fs::path file);
    ~WindowSettings() override;

    /// The fallback also stands in for a stored value that cannot be converted to its type.
    Q_INVOKABLE QVariant value(const QString& key, const QVariant& fallback) const;
    /// Written a moment later, and when the window closes.
    Q_INVOKABLE void setValue(const QString& key, const QVariant& value);
    /// Why the file was not read; else empty.
    QString problem() const { return m_problem; }

private:
    void save();

    fs::path m_file;
    QVariantMap m_values;
    QString m_problem;
    QTimer m_delay;
};

} // namespace nodgate::gui
