#include "app/gui/policy/policy_editor.h"

#include "app/gui/typed.h"

#include <QRegularExpression>

namespace nodgate::gui {

PolicyEditor::PolicyEditor(Connection& connection, const RunList& runs)
    : m_connection(connection), m_runs(runs), m_draft(connection.paths().config / "policy-draft.json"),
      m_form(m_draft), m_trial(connection), m_checker(connection), m_work(connection), m_read(connection) {
    m_delay.setSingleShot(true);
    m_delay.setInterval(250);
    connect(&m_delay, &QTimer::timeout, this, &PolicyEditor::check);
    connect(&m_draft, &PolicyDraft::changed, this, &PolicyEditor::textChanged);
    connect(&m_draft, &PolicyDraft::said, this, &PolicyEditor::say);
    connect(&m_draft, &PolicyDraft::replaced, this, [this] {
        m_openedFor.clear();
        dismiss();
    });
    connect(&m_trial, &PolicyTrial::answered, this, &PolicyEditor::judgeProposal);
    connect(&runs, &RowModel::dataChanged, this, &PolicyEditor::runChanged);
    connect(&runs, &RowModel::countChanged, this, &PolicyEditor::runChanged);
}

void PolicyEditor::wake() {
    if (std::exchange(m_awake, true)) {
        return;
    }
    startFrom("balanced");
    m_draft.restore();
    if (m_run.empty() && m_runs.count() > 0) {
        chooseRun(QString::fromStdString(m_runs.at(0)["id"].str()));
    }
}

void PolicyEditor::say(int tone, const QString& text) {
    m_tone = tone;
    m_message = text;
    Q_EMIT changed();
}

void PolicyEditor::startFrom(const QString& preset) {
    m_draft.guard([this, preset] {
        m_draft.replace("version: 1\nextends: " + preset + '\n', {}, tr("New policy"), true);
    });
}

void PolicyEditor::open(const QString& path) {
    m_draft.guard([this, path] {
        try {
            m_draft.load(absolutePath(path));
        } catch (const Error& error) {
            say(Tone::Bad, shown(error));
        }
    });
}

void PolicyEditor::importOpenShell(const QString& path) {
    work({"policy", "import", "--from", "openshell", absolutePath(path)},
         [this](const QString& text, const QString& notes) { adopt(tr("Imported policy"), text, notes); });
}

void PolicyEditor::adopt(const QString& title, const QString& text, const QString& notes) {
    m_draft.guard([=, this] {
        m_draft.replace(text, {}, title, false);
        say(Tone::Warn, notes);
    });
}

void PolicyEditor::work(const QStringList& arguments, const Outcome& done,
                        const std::function<void()>& failed) {
    m_work.collect(arguments, [=, this](int status, const QString& output, const QString& errors) {
        if (status == 0) {
            done(output, errors);
        } else {
            failed ? failed() : say(Tone::Bad, errors);
        }
        Q_EMIT changed();
    });
    dismiss();
}

void PolicyEditor::cancel() {
    m_work.cancel();
    Q_EMIT changed();
}

void PolicyEditor::textChanged() {
    m_checker.cancel();
    m_valid = false;
    m_markedLine = 0;
    m_proposed.clear();
    m_replaySummary.clear();
    m_tab = m_tab == ReplayTab ? FormTab : m_tab;
    m_message = m_tone == Tone::Good || m_tone == Tone::Accent ? QString() : m_message;
    m_form.setMarked({});
    m_trial.setPolicy({});
    m_delay.start();
    Q_EMIT changed();
}

QString PolicyEditor::scratchFile() const {
    return m_scratch->filePath("draft.yaml");
}

void PolicyEditor::check() {
    try {
        if (!m_scratch && !m_scratch.emplace().isValid()) {
            m_scratch.reset();
            throw refused("cannot make a temporary folder", "Set TMPDIR to one that you can write to.");
        }
        writeFileAtomically(scratchFile().toStdString(), m_draft.portableText());
    } catch (const Error& error) {
        return checked(tr("The policy cannot be checked from here: %1").arg(shown(error)), {});
    }
    m_checker.collect(
        {"policy", "show", scratchFile()}, [this](int status, const QString& output, QString errors) {
            m_effective = output;
            status == 0 ? checked({}, errors.remove("warning: ")) : checked(errors.replace("\n  ", "\n"), {});
        });
}

void PolicyEditor::checked(const QString& fault, const QString& warnings) {
    // It reads "FILE:LINE: key.path: cause". One in an inherited file keeps that file's name.
    static const QRegularExpression located(R"(^.*/draft\.yaml:(\d+): (?:([\w.\[\]]+): )?)");
    const QRegularExpressionMatch place =
        located.match(m_scratch && fault.startsWith(scratchFile()) ? fault : "");
    const QString cause = fault.mid(place.capturedLength());
    m_valid = fault.isEmpty();
    m_faultLine = place.captured(1).toInt();
    m_faultPath = place.captured(2);
    m_fault = !place.hasMatch() ? fault
                                : tr("Line %1: %2").arg(m_faultLine).arg(fault.mid(place.capturedEnd(1) + 2));
    m_warnings = warnings;
    m_effective = m_valid ? m_effective : QString();
    m_form.setFault(m_faultPath, cause.left(1).toUpper() + cause.mid(1));
    m_trial.setPolicy(m_valid ? scratchFile() : QString());
    Q_EMIT changed();
}

bool PolicyEditor::isOwnRule(const QString& rule) const {
    return m_draft.document() && m_draft.document()->lineOf(yamledit::parsePath(rule.toStdString())) > 0;
}

void PolicyEditor::showRule(const QString& rule) {
    if (isOwnRule(rule)) {
        m_markedLine = m_draft.document()->lineOf(yamledit::parsePath(rule.toStdString()));
        m_tab = m_tab == YamlTab ? YamlTab : FormTab;
        m_form.setMarked(rule);
        Q_EMIT changed();
        Q_EMIT revealed(m_markedLine, m_form.rowOf(rule));
    }
}

void PolicyEditor::showFault() {
    const int row = m_draft.document() ? m_form.rowOf(m_faultPath) : -1;
    m_tab = m_tab == FormTab && row >= 0 ? FormTab : YamlTab;
    Q_EMIT changed();
    Q_EMIT revealed(m_faultLine, row);
}

} // namespace nodgate::gui
