#include "app/gui/evidence/evidence.h"

#include "app/gui/evidence/bundle_facts.h"
#include "app/gui/typed.h"

namespace nodgate::gui {
namespace {

int tabOfFile(const std::string& name) {
    return name == "receipts.jsonl"      ? Evidence::ReceiptsTab
           : name == "changes.patch"     ? Evidence::PatchTab
           : name == "transcript.cast"   ? Evidence::TranscriptTab
           : name.starts_with("policy/") ? Evidence::PolicyTab
                                         : Evidence::SummaryTab;
}

/// The command names its option where the page has a field.
QString whyNotVerified(const QString& errors) {
    return errors.startsWith("--key ")
               ? Evidence::tr(
                     "Not verified: the signer you gave is neither a public key nor a file that holds one.\n"
                     "A key is ed25519: and 64 hex digits. Its owner finds it under This machine.")
               : errors;
}

/// Takes the whole lines out of `text`.
std::vector<std::string> takeLines(std::string& text, std::size_t newFrom) {
    if (text.find('\n', newFrom) == std::string::npos) {
        return {};
    }
    std::vector<std::string> lines = split(text, '\n');
    text = lines.back();
    lines.pop_back();
    return lines;
}

} // namespace

Evidence::Evidence(Connection& connection, Notice& notice)
    : m_notice(notice), m_tool(connection), m_exporting(connection) {}

void Evidence::reset(Tone::Value tone, const QString& verdict) {
    m_tone = tone;
    m_verdict = verdict;
    m_hasContent = false;
    m_decoder = {};
    m_content.clear();
    m_tabWarnings.clear();
    m_result = {};
    m_tab = SummaryTab;
    m_facts.setEntries({});
    m_receipts.clear();
    m_patch.setPatch({});
    m_patch.arrange();
    m_transcript.setText({});
    m_policies.setText({});
    Q_EMIT tabChanged();
    Q_EMIT changed();
}

void Evidence::open(const QString& path) {
    m_path = absolutePath(path);
    m_share = 0;
    reset(Tone::Accent, {});
    QStringList arguments{"verify", "--frames", m_path};
    if (const QString key = m_key.trimmed(); !key.isEmpty()) {
        arguments << "--key" << (key.startsWith('~') ? absolutePath(key) : key);
    }
    const auto read = [this](const QByteArray& bytes) {
        try {
            m_decoder.feed({bytes.constData(), static_cast<std::size_t>(bytes.size())});
            while (auto frame = m_decoder.next()) {
                take(*frame);
            }
        } catch (const Error& error) {
            m_tool.cancel();
            reset(Tone::Bad, shown(error));
        }
    };
    m_tool.start(arguments, {read, [this](int, const QString& errors) {
                                 m_result.isNull() ? reset(Tone::Bad, whyNotVerified(errors)) : conclude();
                             }});
    Q_EMIT progressed();
    Q_EMIT changed();
    Q_EMIT opened();
}

void Evidence::cancel() {
    m_tool.cancel();
    reset(Tone::Warn, tr("Not verified: the check was cancelled."));
}

void Evidence::take(rpc::Message& frame) {
    const std::string& type = frame.head["type"].str();
    const std::string& name = frame.head["name"].str();
    if (type == "progress") {
        m_share = frame.head["percent"].number() / 100;
        Q_EMIT progressed();
    } else if (type == "result") {
        m_result = std::move(frame.head);
    } else if (std::string& content = m_content[name] += frame.body; tabOfFile(name) == ReceiptsTab) {
        m_receipts.append(takeLines(content, content.size() - frame.body.size()));
    }
    if (frame.head["cut"].boolean()) {
        m_tabWarnings[tabOfFile(name)] =
            tr("Only the start of %1 is shown. All of it was checked.").arg(shown(name));
    }
}

void Evidence::conclude() {
    const std::string& status = m_result["status"].str();
    const QString gaps = shownLines(m_result["gaps"]);
    const bool doubtful = !gaps.isEmpty() || m_result["signer_state"].str() == "distrusted";
    m_tone = status == "broken" ? Tone::Bad : status == "sealed" && !doubtful ? Tone::Good : Tone::Warn;
    m_verdict = status == "sealed" ? tr("Sealed and whole: %1 receipts.").arg(m_result["receipts"].integer())
                : status == "unsealed" ? tr("Whole but not sealed: it was exported before the run ended.")
                                       : tr("Broken: %1").arg(shown(m_result["problem"].str()));
    m_verdict = (m_verdict + '\n' + gaps).trimmed();
    m_hasContent = !m_result["files"].items().empty();

    m_patch.setPatch(std::move(m_content["changes.patch"]));
    m_patch.arrange();
    m_transcript.setText(std::move(m_content["transcript.cast"]));
    std::string policies;
    for (const auto& [name, text] : m_content) {
        policies += tabOfFile(name) == PolicyTab ? join({"# ", name, "\n", text, "\n"}, "") : "";
    }
    m_policies.setText(std::move(policies));
    m_content.clear();

    const auto sound = static_cast<int>(m_result["sound_receipts"].integer());
    m_receipts.setFirstBroken(sound);
    for (const Json& file : m_result["files"].items()) {
        const int tab = tabOfFile(file["name"].str());
        if (file["problem"].isNull() || tab == SummaryTab) {
            continue;
        }
        m_tabWarnings[tab] = tab == ReceiptsTab ? tr("It holds up to receipt %1. Do not rely on what "
                                                     "follows, or on the chain being complete.")
                                                      .arg(sound)
                                                : tr("This is not what was signed. Do not rely on it.");
        m_tab = m_tab == SummaryTab ? tab : m_tab;
    }
    if (m_tab == ReceiptsTab) {
        m_receipts.select(std::min(sound, m_receipts.count() - 1));
    }
    m_facts.setEntries(factsOfBundle(m_result));
    Q_EMIT tabChanged();
    Q_EMIT changed();
}

QString Evidence::tabWarning() const {
    const auto found = m_tabWarnings.find(m_tab);
    return found != m_tabWarnings.end() ? found->second : QString();
}

void Evidence::exportRun(const QString& run, const QString& path, bool workflow) {
    m_notice.dismiss();
    m_exporting.start(run.toStdString(), workflow, absolutePath(path),
                      [this, file = absolutePath(path)](bool written, const QString& remarks) {
                          const QString done = tr("Exported to %1").arg(shown(file.toStdString()));
                          if (written && remarks.isEmpty()) {
                              m_notice.offer(done, tr("Open"), [this, file] { open(file); });
                          } else {
                              m_notice.show(written ? Tone::Warn : Tone::Bad,
                                            written ? done + '\n' + remarks : remarks);
                          }
                      });
}

void Evidence::verifyRun(const QString& run, bool workflow) {
    const QString file = m_scratch.emplace().filePath(run + ".zip");
    m_exporting.start(run.toStdString(), workflow, file, [this, file](bool written, const QString& remarks) {
        m_key.clear();
        written ? open(file) : m_notice.show(Tone::Bad, remarks);
    });
}

} // namespace nodgate::gui
