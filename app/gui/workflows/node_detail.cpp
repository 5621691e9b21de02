#include "app/gui/workflows/node_detail.h"

#include "app/gui/typed.h"
#include "app/gui/wording.h"
#include "app/gui/workflows/workflow_looks.h"

namespace nodgate::gui {
namespace {

std::vector<Entry> artifactEntries(const Json& artifacts) {
    std::vector<Entry> entries;
    for (const Json& artifact : artifacts.items()) {
        const bool made = !artifact["sha256"].str().empty();
        QStringList parts{made ? shortDigest(artifact["sha256"]) + " · " +
                                     sizeText(artifact["bytes"].integer())
                               : NodeDetail::tr("Not made yet")};
        if (!artifact["from"].str().empty()) {
            parts << NodeDetail::tr("from %1").arg(shown(artifact["from"].str()));
        }
        entries.push_back({.key = shown(artifact["sha256"].str()),
                           .title = shown(artifact["name"].str()),
                           .detail = parts.join(" · "),
                           .look = {"file"},
                           .available = made});
    }
    return entries;
}

} // namespace

void NodeDetail::set(const std::string& workflow, const Json& node) {
    m_workflow = workflow;
    m_node = node;
    listFacts();
    listAttempts();
    m_inputs.setEntries(artifactEntries(node["inputs"]));
    m_outputs.setEntries(artifactEntries(node["outputs"]));
    std::vector<Entry> entries;
    std::ranges::transform(node["signed"].items(), std::back_inserter(entries), entryOfSignature);
    m_signatures.setEntries(std::move(entries));
    Q_EMIT changed();
}

void NodeDetail::listFacts() {
    std::vector<Entry> entries;
    const auto add = [&entries](const QString& title, const QString& text) {
        if (!text.isEmpty()) {
            entries.push_back({.title = title, .detail = text});
        }
    };
    const Json& identity = m_node["identity"];
    add(m_node["kind"].str() == "gate" ? tr("Takes") : tr("Agent"), chainOf(m_node));
    add(tr("Identity"), identity.isObject() ? identityText(identity) : shown(identity.str()));
    add(tr("Needs"), shown(elided(join(m_node["needs"].toStrings(), ", "), 400)));
    add(tr("Span"), shown(m_node["span_id"].str()));
    m_facts.setEntries(std::move(entries));
}

void NodeDetail::listAttempts() {
    std::vector<Entry> entries;
    for (const std::string& id : m_node["runs"].toStrings()) {
        const Json run = m_runs.find(id);
        entries.push_back({.key = shown(id),
                           .title = tr("Attempt %1").arg(entries.size() + 1),
                           .look = run.isNull() ? Look{"minus", tr("Removed")} : lookOfRun(run),
                           .available = !run.isNull()});
    }
    m_attempts.setEntries(std::move(entries));
}

QString NodeDetail::error() const {
    return inWindowWords(shown(m_node["error"].str(), Layout::KeepLines));
}

QVariant NodeDetail::state() const {
    return remark(lookOfProgress(m_node), durationOf(m_node));
}

QString NodeDetail::lastRun() const {
    const Json::Array& runs = m_node["runs"].items();
    return runs.empty() ? QString() : shown(runs.back().str());
}

Json NodeDetail::naming(const QString& digest) const {
    return Json::object({{"workflow", m_workflow}, {"sha256", digest.toStdString()}});
}

void NodeDetail::view(const QString& digest, const QString& title) {
    m_read("workflow.artifact", naming(digest), [this, digest, title](const Json& found, std::string& bytes) {
        constexpr std::size_t mostShown = 4 << 20;
        const QString cut = tr("Only the first %1 are shown. Save it to read all.").arg(sizeText(mostShown));
        m_artifact.setText(bytes.substr(0, mostShown));
        Q_EMIT artifactRead(digest, title.isEmpty() ? shown(found["name"].str()) : title,
                            bytes.size() > mostShown ? cut : QString());
    });
}

void NodeDetail::save(const QString& digest, const QString& path) {
    m_connection.call("workflow.artifact", naming(digest),
                      [this, file = absolutePath(path).toStdString()](const Json&, std::string& bytes) {
                          try {
                              writeFileAtomically(file, bytes, 0644);
                              m_notice.flash(tr("Saved %1").arg(shown(file)));
                          } catch (const std::exception& failure) {
                              m_notice.show(Tone::Bad, shown(asError(failure)));
                          }
                      });
}

} // namespace nodgate::gui
