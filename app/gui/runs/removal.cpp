#include "app/gui/runs/removal.h"

#include "core/rpc/client.h"

namespace nodgate::gui {

void Removal::setRun(const std::string& run) {
    m_run = run;
    cancel();
}

void Removal::ask() {
    setStage(Stage::Asking, m_noun == "workflow"
                                ? tr("Remove this workflow, with its runs, artifacts and receipts?")
                                : tr("Remove this run, with its files, checkpoints and receipts?\n"
                                     "Branches that it landed stay."));
}

void Removal::confirm() {
    if (m_stage == Stage::Closed || busy()) {
        return;
    }
    const bool force = wasRefused();
    setStage(Stage::Sending, m_question);
    m_connection.call(
        m_noun + ".remove",
        Json::object({{m_noun, m_run}, {"force", force}, {"env", rpc::environmentToJson()}}),
        [this](const Json& result, std::string&) { Q_EMIT removed(result); },
        [this, run = m_run](const Error& error) {
            const bool inPlace = busy() && run == m_run;
            // A lost connection says nothing about the work that force would give up.
            if (inPlace && m_connection.online()) {
                // The daemon's remedy names options of the command line.
                setStage(Stage::Refused, capitalised(error.what()));
                return;
            }
            if (inPlace) {
                cancel();
            }
            Q_EMIT m_connection.callFailed(shown(error));
        });
}

void Removal::setStage(Stage stage, const QString& question) {
    m_stage = stage;
    m_question = question;
    Q_EMIT changed();
}

} // namespace nodgate::gui
