#include "app/gui/settings.h"

#include "app/gui/look.h"

#include <QJsonDocument>
#include <QJsonObject>

namespace nodgate::gui {
namespace {

constexpr int settingsVersion = 1;
constexpr std::size_t settingsLimit = 4 << 20;
constexpr int saveDelayMs = 500;

} // namespace

WindowSettings::WindowSettings(fs::path file) : m_file(std::move(file)) {
    m_delay.setSingleShot(true);
    m_delay.setInterval(saveDelayMs);
    connect(&m_delay, &QTimer::timeout, this, &WindowSettings::save);
    try {
        if (!fs::exists(m_file)) {
            return;
        }
        const QJsonObject stored =
            QJsonDocument::fromJson(QByteArray::fromStdString(readFile(m_file, settingsLimit))).object();
        if (stored["version"] == settingsVersion) {
            m_values = stored["values"].toObject().toVariantMap();
            return;
        }
    } catch (const std::exception&) {
        m_values.clear();
    }
    m_problem = tr("%1 is damaged or from a newer nodgate, so the window remembers nothing.\n"
                   "Delete the file to start afresh.")
                    .arg(shown(m_file.string()));
}

WindowSettings::~WindowSettings() {
    if (m_delay.isActive()) {
        save();
    }
}

QVariant WindowSettings::value(const QString& key, const QVariant& fallback) const {
    QVariant stored = m_values.value(key);
    return stored.isValid() && (!fallback.isValid() || stored.convert(fallback.metaType())) ? stored
                                                                                            : fallback;
}

void WindowSettings::setValue(const QString& key, const QVariant& value) {
    if (m_values.value(key) != value) {
        m_values[key] = value;
        m_delay.start();
    }
}

void WindowSettings::save() {
    if (!m_problem.isEmpty()) {
        return;
    }
    const QJsonObject stored{{"version", settingsVersion}, {"values", QJsonObject::fromVariantMap(m_values)}};
    try {
        makePrivateDirectory(m_file.parent_path());
        writeFileAtomically(m_file, QJsonDocument(stored).toJson().toStdString());
    } catch (const std::exception& error) {
        qInfo("Cannot save the window's settings: %s", describe(error).c_str());
    }
}

} // namespace nodgate::gui
