#pragma once

#include "app/gui/connection.h"
#include "app/gui/runs/run_list.h"

namespace nodgate::gui {

/// What the live runs use. The daemon is asked only while there are some, and the window is on screen.
class RunUsage : public QObject {
    Q_OBJECT

public:
    RunUsage(Connection& connection, const RunList& runs);

    void setWatched(bool watched);
    /// CPU, memory and tokens, as far as they are known, for the list.
    QString brief(const Json& run) const;
    /// The same for the header, each with a sentence.
    std::vector<Entry> meters(const Json& run) const;

Q_SIGNALS:
    void changed();

private:
    void consider();
    void measure();
    void take(const Json& sample);

    Connection& m_connection;
    const RunList& m_runs;
    LatestCall m_read{m_connection};
    QTimer m_timer;
    Json m_before;
    Json m_now;
    bool m_watched = false;
};

} // namespace nodgate::gui
