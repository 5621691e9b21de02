#include "app/gui/runs/run_usage.h"

#include <QLocale>

namespace nodgate::gui {
namespace {

constexpr int usageEveryMs = 3000;

QString roundedCount(std::int64_t count) {
    const auto scaled = [count](double unit) {
        const double value = static_cast<double>(count) / unit;
        return QLocale().toString(value, 'f', value < 9.95 ? 1 : 0);
    };
    if (count < 1000) {
        return QString::number(count);
    }
    return count < 999'500 ? RunUsage::tr("%1k").arg(scaled(1e3)) : RunUsage::tr("%1M").arg(scaled(1e6));
}

} // namespace

RunUsage::RunUsage(Connection& connection, const RunList& runs) : m_connection(connection), m_runs(runs) {
    m_timer.setInterval(usageEveryMs);
    connect(&m_timer, &QTimer::timeout, this, &RunUsage::measure);
    connect(&connection, &Connection::changed, this, &RunUsage::consider);
    connect(&runs, &RowModel::dataChanged, this, &RunUsage::consider);
    connect(&runs, &RowModel::countChanged, this, &RunUsage::consider);
}

void RunUsage::setWatched(bool watched) {
    m_watched = watched;
    consider();
}

void RunUsage::consider() {
    const bool wanted = m_watched && m_connection.online() && m_runs.anyLive();
    if (wanted && !m_timer.isActive()) {
        m_timer.start();
        measure();
    } else if (!wanted && m_timer.isActive()) {
        m_timer.stop();
        m_read.forget();
        take({});
    }
}

void RunUsage::measure() {
    m_read(
        "run.usage", Json::object(), [this](const Json& sample, std::string&) { take(sample); },
        [this](const Error&) { take({}); });
}

void RunUsage::take(const Json& sample) {
    m_before = std::exchange(m_now, sample);
    Q_EMIT changed();
}

std::vector<Entry> RunUsage::meters(const Json& run) const {
    std::vector<Entry> meters;
    const Json& now = m_now["runs"][run["id"].str()];
    const Json& before = m_before["runs"][run["id"].str()];
    const std::int64_t elapsed = m_now["time_ms"].integer() - m_before["time_ms"].integer();
    if (!hasEnded(run) && now.isObject()) {
        if (before.isObject() && elapsed > 0) {
            const std::int64_t used = now["cpu_ms"].integer() - before["cpu_ms"].integer();
            meters.push_back({.title = tr("%1% CPU").arg(std::max<std::int64_t>(0, used * 100 / elapsed)),
                              .detail = tr("Of one core, over the last three seconds"),
                              .look = {"activity"}});
        }
        const std::int64_t bytes = now["memory"].integer();
        meters.push_back({.title = QLocale().formattedDataSize(bytes, bytes < 1 << 30 ? 0 : 1),
                          .detail = tr("Resident in its %1 processes").arg(now["processes"].integer()),
                          .look = {"chip"}});
    }
    if (const Json& tokens = run["tokens"]; tokens.isObject()) {
        const auto exact = [&](const char* key) { return QLocale().toString(qint64{tokens[key].integer()}); };
        meters.push_back(
            {.title =
                 tr("%1 tokens").arg(roundedCount(tokens["input"].integer() + tokens["output"].integer())),
             .detail = tr("%1 in, %2 out; %3 cached").arg(exact("input"), exact("output"), exact("cached")),
             .look = {"speech"}});
    }
    return meters;
}

QString RunUsage::brief(const Json& run) const {
    QStringList parts;
    for (const Entry& meter : meters(run)) {
        parts << meter.title;
    }
    return parts.join(" · ");
}

} // namespace nodgate::gui
