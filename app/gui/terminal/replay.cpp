#include "app/gui/terminal/replay.h"

#include "core/base/clock.h"

#include <algorithm>

namespace nodgate::gui {
namespace {

constexpr int replayTickMs = 33;
constexpr int slowSeekMs = 250;
/// How long the user waits, at most, through a shortened gap.
constexpr qreal longestIdleMs = 1000;

QString replayClock(qint64 ms) {
    const qint64 seconds = ms / 1000;
    const auto padded = [](qint64 number) { return QStringLiteral("%1").arg(number, 2, 10, QChar(u'0')); };
    const QString minutes = seconds < 3600
                                ? QString::number(seconds / 60)
                                : QString::number(seconds / 3600) + ':' + padded(seconds / 60 % 60);
    return minutes + ':' + padded(seconds % 60);
}

} // namespace

Replay::Replay(Connection& connection) : m_connection(connection), m_call(connection) {
    m_ticker.setInterval(replayTickMs);
    connect(&m_ticker, &QTimer::timeout, this, &Replay::tick);
    m_slow.setInterval(slowSeekMs);
    m_slow.setSingleShot(true);
    connect(&m_slow, &QTimer::timeout, this, [this] {
        m_behind = m_fetching;
        Q_EMIT changed();
    });
    connect(&connection, &Connection::lost, this, &Replay::leave);
}

void Replay::setRun(const Json& run) {
    if (run["id"] != m_run["id"] || run["resumed_ms"] != m_run["resumed_ms"]) {
        leave();
    }
    m_run = run;
    Q_EMIT changed();
}

qint64 Replay::length() const {
    return std::max<qint64>(m_run["ended_ms"].integer(nowMs()) - m_run["started_ms"].integer(), 1);
}

qreal Replay::fraction() const {
    return m_active ? static_cast<qreal>(m_position) / static_cast<qreal>(length()) : 1;
}

QString Replay::time() const {
    if (m_active) {
        return tr("%1 / %2").arg(replayClock(m_position), replayClock(length()));
    }
    return m_run["ended_ms"].isNull() ? QString() : replayClock(length());
}

void Replay::seek(qint64 ms) {
    if (m_run.isNull()) {
        return;
    }
    m_position = std::clamp<qint64>(ms, 0, length());
    if (!std::exchange(m_active, true)) {
        Q_EMIT activeChanged();
    }
    fetch();
    Q_EMIT changed();
}

/// One request at a time, so that dragging the scrubber never builds a queue.
void Replay::fetch() {
    const bool same = m_position == m_shown || (m_position > m_shown && m_position < m_next.integer());
    if (m_fetching || same) {
        return;
    }
    m_fetching = true;
    m_slow.start();
    m_call(
        "terminal.seek", Json::object({{"run", m_run["id"]}, {"ms", m_position}}),
        [this, ms = m_position](const Json& result, std::string& frame) {
            m_fetching = m_behind = false;
            m_shown = ms;
            m_next = result["next_ms"];
            if (!frame.empty()) {
                Q_EMIT frameArrived(QByteArray::fromStdString(frame));
            }
            fetch();
            Q_EMIT changed();
        },
        [this](const Error& error) {
            leave();
            Q_EMIT m_connection.callFailed(shown(error));
        });
}

void Replay::tick() {
    const auto passed = static_cast<qreal>(m_clock.restart());
    if (m_fetching) {
        return; // The clock waits for the picture, and so skips nothing.
    }
    const qint64 end = length();
    qint64 position = m_position + qRound64(passed * m_speed);
    if (m_skipsIdle) {
        const qint64 gapEnd = m_next.isNull() ? end : m_next.integer() - qRound64(longestIdleMs * m_speed);
        position = std::max(position, gapEnd);
    }
    if (position >= end) {
        m_ticker.stop();
    }
    seek(position);
}

void Replay::togglePlaying() {
    if (playing()) {
        pause();
        return;
    }
    m_clock.start();
    m_ticker.start();
    seek(m_active && m_position < length() ? m_position : 0);
}

void Replay::pause() {
    m_ticker.stop();
    Q_EMIT changed();
}

void Replay::nextSpeed() {
    constexpr qreal fastest = 16;
    m_speed = m_speed < fastest ? 2 * m_speed : 0.5;
    Q_EMIT changed();
}

void Replay::leave() {
    m_call.forget();
    m_fetching = m_behind = false;
    m_shown = -1;
    m_next = {};
    if (std::exchange(m_active, false)) {
        m_connection.notify("terminal.endReplay", Json::object());
        Q_EMIT activeChanged();
    }
    pause();
}

} // namespace nodgate::gui
