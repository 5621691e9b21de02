#pragma once

#include "app/gui/connection.h"
#include "app/gui/notice.h"
#include "app/gui/row_model.h"

namespace nodgate::gui {

/// A run's checkpoints, newest first. They are read only on request: reading takes a checkpoint of
/// a live run, and a row must not move under a pointer that is about to rewind.
class CheckpointList : public nodgate::gui::RowModel {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The current run owns its checkpoints")
    Q_PROPERTY(bool loading MEMBER m_loading NOTIFY changed)
    Q_PROPERTY(bool rewinding MEMBER m_rewinding NOTIFY changed)
    Q_PROPERTY(QString error MEMBER m_error NOTIFY changed)

public:
    CheckpointList(Connection& connection, Notice& notice);

    int count() const override { return static_cast<int>(m_checkpoints.size()); }

    void setRun(const std::string& run);
    Q_INVOKABLE void refresh();
    Q_INVOKABLE void rewind(const QString& checkpoint) { rewindRun(m_run, checkpoint.toStdString()); }

Q_SIGNALS:
    void changed();
    /// The files of a run may have changed.
    void rewound();

private:
    QVariantList values(int row) const override;
    void rewindRun(const std::string& run, const std::string& checkpoint);
    void setRewinding(bool rewinding);
    void setCheckpoints(const Json::Array& oldestFirst, const QString& error);

    Connection& m_connection;
    Notice& m_notice;
    std::string m_run;
    Json::Array m_checkpoints;
    QString m_error;
    bool m_loading = false;
    bool m_rewinding = false;
    LatestCall m_read{m_connection};
};

} // namespace nodgate::gui
