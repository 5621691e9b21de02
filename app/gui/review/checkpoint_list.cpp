#include "app/gui/review/checkpoint_list.h"

#include "app/gui/evidence/receipt_list.h"
#include "core/rpc/client.h"

namespace nodgate::gui {

CheckpointList::CheckpointList(Connection& connection, Notice& notice)
    : RowModel({"checkpoint", "time", "reason", "extent"}), m_connection(connection), m_notice(notice) {}

void CheckpointList::setRun(const std::string& run) {
    m_run = run;
    m_read.forget();
    setCheckpoints({}, {});
}

void CheckpointList::refresh() {
    if (m_run.empty()) {
        return;
    }
    m_loading = true;
    Q_EMIT changed();
    m_read(
        "run.checkpoints", Json::object({{"run", m_run}}),
        [this](const Json& result, std::string&) { setCheckpoints(result["checkpoints"].items(), {}); },
        [this](const Error& error) { setCheckpoints({}, shown(error)); });
}

void CheckpointList::rewindRun(const std::string& run, const std::string& checkpoint) {
    setRewinding(true);
    m_connection.call(
        "run.rewind",
        Json::object({{"run", run}, {"checkpoint", checkpoint}, {"env", rpc::environmentToJson()}}),
        [this, run, checkpoint](const Json& result, std::string&) {
            const std::string undo = result["undo"].str();
            if (undo == checkpoint) {
                m_notice.show(Tone::Good, tr("The files are as at checkpoint %1 already.").arg(shown(undo)));
            } else {
                m_notice.offer(tr("Rewound to checkpoint %1.\nThe state before is checkpoint %2.")
                                   .arg(shown(checkpoint), shown(undo)),
                               tr("Undo"), [this, run, undo] { rewindRun(run, undo); });
            }
            setRewinding(false);
        },
        [this](const Error& error) {
            m_notice.show(Tone::Bad, shown(error));
            setRewinding(false);
        });
}

void CheckpointList::setRewinding(bool rewinding) {
    m_rewinding = rewinding;
    Q_EMIT changed();
    if (!rewinding) {
        Q_EMIT rewound();
    }
}

void CheckpointList::setCheckpoints(const Json::Array& oldestFirst, const QString& error) {
    replaceRows(oldestFirst.size(), [&] { m_checkpoints.assign(oldestFirst.rbegin(), oldestFirst.rend()); });
    m_loading = false;
    m_error = error;
    Q_EMIT changed();
}

QVariantList CheckpointList::values(int row) const {
    const Json& checkpoint = m_checkpoints[row];
    const std::int64_t files = checkpoint["changed_files"].integer();
    const QString extent = files == 1 ? tr("1 file changed") : tr("%1 files changed").arg(files);
    return {shown(checkpoint["id"].str()), timeOf(checkpoint), capitalised(checkpoint["reason"].str()),
            files == 0 ? tr("No changes") : extent};
}

} // namespace nodgate::gui
