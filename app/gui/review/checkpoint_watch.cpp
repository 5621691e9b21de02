#include "app/gui/review/checkpoint_watch.h"

#include "app/gui/evidence/receipt_list.h"

namespace nodgate::gui {

CheckpointWatch::CheckpointWatch(Connection& connection) : m_read(connection) {
    m_delay.setSingleShot(true);
    m_delay.setInterval(200);
    connect(&m_delay, &QTimer::timeout, this, &CheckpointWatch::fetch);
    connect(&connection, &Connection::eventArrived, this, [this](const Json& head) {
        if (head["event"].str() == "run.receipts" && head["run"].str() == m_run) {
            m_newestSeq = head["seq"].integer();
            if (!m_delay.isActive()) {
                m_delay.start();
            }
        }
    });
}

void CheckpointWatch::setRun(const std::string& run) {
    if (std::exchange(m_run, run) != run) {
        m_read.forget();
        m_delay.stop();
        m_readSeq = m_newestSeq = 0;
    }
}

void CheckpointWatch::fetch() {
    // Only the end of a long chain is news.
    constexpr std::int64_t mostRead = 400;
    m_read(
        "run.receipts",
        Json::object(
            {{"run", m_run}, {"after", std::max(m_readSeq, m_newestSeq - mostRead)}, {"limit", mostRead}}),
        [this](const Json& result, std::string&) {
            Json newest;
            for (const Json& receipt : result["receipts"].items()) {
                m_readSeq = receipt["seq"].integer();
                if (receipt["kind"].str() == "checkpoint" || receipt["kind"].str() == "rewind") {
                    newest = receipt;
                }
            }
            if (!newest.isNull()) {
                Q_EMIT taken(newest["detail"]["tree"].str(), momentOf(newest));
            }
        },
        [](const Error&) {});
}

} // namespace nodgate::gui
