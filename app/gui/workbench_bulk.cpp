// What the window does to many runs at once. A workflow's runs are left to their workflow.

#include "app/gui/workbench.h"
#include "core/rpc/client.h"

namespace nodgate::gui {
namespace {

/// An old record does not say so, but has failed after its agent started.
bool wasInterrupted(const Json& run) {
    const bool failedLate = run["state"].str() == "failed" &&
                            run["exit_code"].integer() != static_cast<int>(Error::Kind::CannotStart);
    return (run["interrupted"].boolean() || failedLate) && !run["files_removed"].boolean();
}

bool isDone(const Json& run) {
    return groupOf(run) == RunGroup::Done;
}

std::vector<std::string> runsWhere(const RunList& runs, bool (*holds)(const Json&)) {
    std::vector<std::string> ids;
    for (int at = 0; at < runs.count(); ++at) {
        if (const Json& run = runs.at(at); holds(run) && run["workflow"].str().empty()) {
            ids.push_back(run["id"].str());
        }
    }
    return ids;
}

} // namespace

void Workbench::addBulkCommands() {
    const auto any = [this](bool (*holds)(const Json&)) {
        return [this, holds] { return m_connection.online() && !runsWhere(m_runs, holds).empty(); };
    };
    const auto resume = [this] {
        for (const std::string& run : runsWhere(m_runs, wasInterrupted)) {
            m_connection.call("run.start", startParams().set("resume", run));
        }
    };
    const auto clear = [this] {
        const std::vector<std::string> runs = runsWhere(m_runs, isDone);
        const auto remove = [this, runs] {
            for (const std::string& run : runs) {
                m_connection.call("run.remove",
                                  Json::object({{"run", run}, {"env", rpc::environmentToJson()}}));
            }
        };
        m_notice.offer(tr("Remove the runs under Done (%1), with their files and receipts?").arg(runs.size()),
                       tr("Remove"), remove, Tone::Warn);
    };
    m_commands.add(
        {"resumeAll", tr("Resume every interrupted run"), {}, resume, any(wasInterrupted), "play", true});
    m_commands.add({"clearDone", tr("Remove the runs under Done…"), {}, clear, any(isDone), "trash"});
}

} // namespace nodgate::gui
