#pragma once

#include "app/gui/tool.h"

namespace nodgate::gui {

/// Writes a run's or a workflow's bundle, with progress. Cancelling leaves the file as it was.
class Exporting : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The evidence viewer owns it")
    Q_PROPERTY(QString progress MEMBER m_progress NOTIFY changed)

public:
    /// `remarks` are the error, or else the warnings.
    using Done = std::function<void(bool written, const QString& remarks)>;

    explicit Exporting(Connection& connection);

    void start(const std::string& run, bool workflow, const QString& path, const Done& done);
    Q_INVOKABLE void cancel();

Q_SIGNALS:
    void changed();

private:
    void setProgress(const QString& text);

    Tool m_tool;
    LatestCall m_ask;
    QTimer m_tick;
    QString m_path;
    QString m_progress; ///< Empty while nothing is exported.
};

} // namespace nodgate::gui
