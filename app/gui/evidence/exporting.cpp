#include "app/gui/evidence/exporting.h"

namespace nodgate::gui {

Exporting::Exporting(Connection& connection) : m_tool(connection), m_ask(connection) {
    m_tick.setInterval(200);
    connect(&m_tick, &QTimer::timeout, this, [this] {
        m_ask(
            "export.progress", Json::object({{"path", m_path.toStdString()}}),
            [this](const Json& result, std::string&) {
                if (const std::int64_t bytes = result["bytes"].integer(); bytes > 0) {
                    setProgress(tr("Exporting: %1 packed").arg(sizeText(bytes)));
                }
            },
            [](const Error&) {});
    });
}

void Exporting::start(const std::string& run, bool workflow, const QString& path, const Done& done) {
    m_path = path;
    m_tick.start();
    setProgress(tr("Exporting…"));
    const QStringList words{"export", QString::fromStdString(run), "--output", path};
    m_tool.start(workflow ? QStringList{"workflow"} + words : words,
                 {.ended = [this, done](int status, const QString& remarks) {
                     cancel();
                     done(status == 0, remarks);
                 }});
}

void Exporting::cancel() {
    m_tool.cancel();
    m_tick.stop();
    m_ask.forget();
    setProgress({});
}

void Exporting::setProgress(const QString& text) {
    m_progress = text;
    Q_EMIT changed();
}

} // namespace nodgate::gui
