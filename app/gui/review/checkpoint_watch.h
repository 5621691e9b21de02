#pragma once

#include "app/gui/connection.h"

namespace nodgate::gui {

/// Tells of a run's new checkpoints. It reads their receipts, since asking for the list takes a checkpoint.
class CheckpointWatch : public QObject {
    Q_OBJECT

public:
    explicit CheckpointWatch(Connection& connection);

    /// Empty to watch none.
    void setRun(const std::string& run);

Q_SIGNALS:
    /// `moment` is in milliseconds since 1970.
    void taken(const std::string& tree, std::int64_t moment);

private:
    void fetch();

    LatestCall m_read;
    QTimer m_delay;
    std::string m_run;
    std::int64_t m_readSeq = 0;
    std::int64_t m_newestSeq = 0;
};

} // namespace nodgate::gui
