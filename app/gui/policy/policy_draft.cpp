#include "app/gui/policy/policy_draft.h"

#include "app/gui/policy/policy_presets.h"
#include "app/gui/typed.h"

#include <QDir>
#include <QSaveFile>

namespace nodgate::gui {
namespace {

constexpr std::size_t largestPolicy = 1 << 20;
constexpr int keepsakeVersion = 1;

QString policyFileText(const QString& file) {
    const std::string text = cleanText(readFile(file.toStdString(), largestPolicy));
    QString decoded = QString::fromStdString(text);
    if (decoded.toStdString() != text) {
        throw badInput(file.toStdString() + " is not UTF-8 text",
                       PolicyDraft::tr("Save it as UTF-8 first.").toStdString());
    }
    return decoded;
}

} // namespace

PolicyDraft::PolicyDraft(fs::path keepsake) : m_keepsake(std::move(keepsake)) {
    m_delay.setSingleShot(true);
    m_delay.setInterval(1000);
    connect(&m_delay, &QTimer::timeout, this, &PolicyDraft::remember);
}

PolicyDraft::~PolicyDraft() {
    blockSignals(true);
    if (m_delay.isActive()) {
        remember();
    }
}

QString PolicyDraft::title() const {
    return m_file.isEmpty() ? m_title : shown(QFileInfo(m_file).fileName().toStdString());
}

QString PolicyDraft::suggestedFile() const {
    return m_file.isEmpty() ? absolutePath("policy.yaml") : m_file;
}

std::string PolicyDraft::portableText() const {
    if (!m_document) {
        return m_text.toStdString();
    }
    yamledit::Document copy = *m_document;
    const QDir folder = QFileInfo(suggestedFile()).dir();
    const auto anchor = [&](const yamledit::Path& path) {
        const QString name = QString::fromStdString(copy.at(path).str()).trimmed();
        if (!name.isEmpty() && !QString("/~$").contains(name[0]) &&
            (path[0] != "extends" ||
             (!findPolicyPreset(name) && (folder.exists(name) || name.contains('.'))))) {
            copy.set(path, folder.filePath(name).toStdString());
        }
    };
    for (const char* key : {"extends", "network.trust", "files.read", "files.write"}) {
        yamledit::Path path = yamledit::parsePath(key);
        anchor(path);
        const std::size_t count = copy.at(path).items().size();
        path.emplace_back();
        for (std::size_t i = 0; i < count; ++i) {
            path.back() = std::to_string(i);
            anchor(path);
        }
    }
    return copy.text();
}

void PolicyDraft::remember() {
    try {
        if (modified()) {
            makePrivateDirectory(m_keepsake.parent_path());
            writeFileAtomically(m_keepsake, Json::object({{"version", keepsakeVersion},
                                                          {"text", m_text.toStdString()},
                                                          {"saved", m_saved.toStdString()},
                                                          {"file", m_file.toStdString()}})
                                                .dump());
        } else if (m_ownsKeepsake) {
            fs::remove(m_keepsake);
        }
        m_ownsKeepsake = modified();
    } catch (const std::exception& error) {
        Q_EMIT said(
            Tone::Bad,
            tr("Save your changes: they cannot be kept for the next start.\n%1").arg(shown(asError(error))));
    }
}

bool PolicyDraft::restore() {
    std::error_code failure;
    if (!fs::exists(m_keepsake, failure)) {
        return false;
    }
    try {
        const Json kept = Json::parse(readFile(m_keepsake, 8 * largestPolicy));
        if (kept["version"].integer() != keepsakeVersion) {
            throw badInput("it is from another version of nodgate");
        }
        replace(QString::fromStdString(kept["text"].str()), QString::fromStdString(kept["file"].str()),
                tr("Unsaved policy"), false);
        m_saved = QString::fromStdString(kept["saved"].str());
        m_ownsKeepsake = true;
        Q_EMIT said(Tone::Accent, tr("These changes were not saved when the window closed."));
        return true;
    } catch (const Error& error) {
        const fs::path aside = fs::path(m_keepsake).concat(".unread");
        fs::rename(m_keepsake, aside, failure);
        Q_EMIT said(Tone::Warn, tr("Unsaved changes could not be read, and were moved to %1: %2")
                                    .arg(shown(aside.string()), shown(error)));
        return false;
    }
}

void PolicyDraft::guard(std::function<void()> action) {
    modified()
        ? ask(tr("%1 has changes that are not saved.").arg(title()), tr("Discard them"), std::move(action))
        : action();
}

void PolicyDraft::ask(const QString& question, const QString& answer, std::function<void()> action) {
    m_question = question;
    m_answer = answer;
    m_pending = std::move(action);
    Q_EMIT questionChanged();
}

void PolicyDraft::confirm() {
    if (const std::function<void()> action = m_pending) {
        keep();
        action();
    }
}

void PolicyDraft::replace(const QString& text, const QString& file, const QString& title, bool kept) {
    m_file = file;
    m_title = title;
    m_saved = kept ? text : QString();
    m_windowsLines = false;
    m_history.clear();
    m_cause.clear();
    Q_EMIT replaced();
    show(text);
}

void PolicyDraft::load(const QString& file) {
    replace(policyFileText(file), file, {}, true);
    m_windowsLines = readFile(file.toStdString(), largestPolicy).find("\r\n") != std::string::npos;
}

bool PolicyDraft::edit(const QString& cause, const std::function<void(yamledit::Document&)>& action) {
    try {
        yamledit::Document copy(m_text.toStdString());
        action(copy);
        change(QString::fromStdString(copy.text()), cause);
        return true;
    } catch (const Error& error) {
        Q_EMIT said(Tone::Bad, tr("The change was not made: %1").arg(shown(error)));
        return false;
    }
}

void PolicyDraft::change(const QString& text, const QString& cause) {
    constexpr int mostSteps = 100;
    if (text == m_text) {
        return;
    }
    if (cause.isEmpty() || cause != m_cause) {
        m_history = m_history.last(std::min<qsizetype>(m_history.size(), mostSteps - 1)) << m_text;
    }
    m_cause = cause;
    show(text);
}

void PolicyDraft::undo() {
    if (canUndo()) {
        m_cause.clear();
        show(m_history.takeLast());
    }
}

void PolicyDraft::show(const QString& text) {
    m_text = text;
    try {
        m_document.emplace(text.toStdString());
    } catch (const Error&) {
        m_document.reset(); // The check of the policy names the fault.
    }
    keep();
    m_delay.start();
    Q_EMIT changed();
}

void PolicyDraft::save() {
    if (m_file.isEmpty()) {
        Q_EMIT fileWanted();
        return;
    }
    bool same = !QFileInfo::exists(m_file);
    try {
        same = same || policyFileText(m_file) == m_saved;
    } catch (const Error&) {
        same = false;
    }
    same ? write(m_file)
         : ask(tr("%1 has changed on disk since you opened it.").arg(title()), tr("Overwrite it"),
               [this] { write(m_file); });
}

void PolicyDraft::saveAs(const QString& path) {
    write(absolutePath(path));
}

void PolicyDraft::write(const QString& file) {
    // In another folder, relative paths would name other files.
    QString text = m_text;
    try {
        if (!m_file.isEmpty() && QFileInfo(file).dir() != QFileInfo(m_file).dir()) {
            text = QString::fromStdString(portableText());
        }
    } catch (const Error&) {
        text = m_text; // The check of the policy says that its paths cannot be followed.
    }
    QSaveFile out(file);
    if (!out.open(QIODevice::WriteOnly) ||
        out.write(QString(text).replace("\n", m_windowsLines ? "\r\n" : "\n").toUtf8()) < 0 ||
        !out.commit()) {
        Q_EMIT said(Tone::Bad, tr("Cannot save %1: %2.\nChoose another place with Save as.")
                                   .arg(shown(file.toStdString()), out.errorString()));
        return;
    }
    m_file = file;
    m_saved = text;
    show(text);
    remember();
    Q_EMIT said(Tone::Good, tr("Saved %1.").arg(shown(file.toStdString())));
}

} // namespace nodgate::gui
