#pragma once

#include "app/gui/connection.h"

#include <QElapsedTimer>

namespace nodgate::gui {

/// Plays the current run's terminal as it was. The daemon emulates; this keeps the clock.
class Replay : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the replay")
    /// False while the terminal shows the present.
    Q_PROPERTY(bool active READ active NOTIFY activeChanged)
    Q_PROPERTY(bool playing READ playing NOTIFY changed)
    /// The picture is not yet that of the position, and has not been for a while.
    Q_PROPERTY(bool behind MEMBER m_behind NOTIFY changed)
    Q_PROPERTY(qreal fraction READ fraction NOTIFY changed)
    Q_PROPERTY(QString time READ time NOTIFY changed)
    Q_PROPERTY(qreal speed MEMBER m_speed NOTIFY changed)
    Q_PROPERTY(bool skipsIdle MEMBER m_skipsIdle NOTIFY changed)

public:
    explicit Replay(Connection& connection);

    /// Another run ends the replay.
    void setRun(const Json& run);
    bool active() const { return m_active; }
    bool playing() const { return m_ticker.isActive(); }
    qreal fraction() const;
    /// The position and the length, such as "0:42 / 3:10".
    QString time() const;

    /// In milliseconds since the run's start.
    void seek(qint64 ms);
    Q_INVOKABLE void seekToFraction(qreal part) { seek(qRound64(part * static_cast<qreal>(length()))); }
    Q_INVOKABLE void skip(int seconds) { seek((m_active ? m_position : length()) + qint64{1000} * seconds); }
    /// From the end, it plays from the start.
    Q_INVOKABLE void togglePlaying();
    Q_INVOKABLE void pause();
    Q_INVOKABLE void nextSpeed();
    Q_INVOKABLE void leave();

Q_SIGNALS:
    void activeChanged();
    void changed();
    void frameArrived(const QByteArray& frame);

private:
    qint64 length() const;
    void tick();
    void fetch();

    Connection& m_connection;
    LatestCall m_call;
    Json m_run;
    bool m_active = false;
    bool m_fetching = false;
    bool m_behind = false;
    qint64 m_position = 0;
    qint64 m_shown = -1; ///< The moment of the picture.
    Json m_next;         ///< When the picture next changes; null where it never does.
    qreal m_speed = 1;
    bool m_skipsIdle = true;
    QTimer m_ticker;
    QTimer m_slow;
    QElapsedTimer m_clock;
};

} // namespace nodgate::gui
