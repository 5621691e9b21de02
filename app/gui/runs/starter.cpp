#include "app/gui/runs/starter.h"

namespace nodgate::gui {

Starter::Starter(Connection& connection) : m_connection(connection) {
    m_clock.setInterval(1000);
    connect(&m_clock, &QTimer::timeout, this, [this] {
        ++m_seconds;
        Q_EMIT changed();
    });
}

QString Starter::progress() const {
    return m_seconds > 1 ? tr("%1 %2 s").arg(m_step).arg(m_seconds) : m_step;
}

void Starter::call(const QString& step, std::string_view method, Json params, const Done& done,
                   const Connection::OnError& failed) {
    if (busy()) {
        failed(refused(tr("Another run is starting.").toStdString(),
                       tr("Wait for it, or cancel it.").toStdString()));
        return;
    }
    setStep(step);
    m_connection.open();
    m_connection.call(
        method, std::move(params),
        [this, done, attempt = m_attempt](const Json& result, std::string&) {
            if (attempt == m_attempt) {
                setStep({});
                done(result);
            } else if (result.has("id")) {
                m_connection.call("run.stop", Json::object({{"run", result["id"]}}));
            }
        },
        [this, failed, attempt = m_attempt](const Error& error) {
            if (attempt == m_attempt) {
                setStep({});
                failed(error);
            }
        });
}

void Starter::cancel() {
    if (busy()) {
        ++m_attempt;
        setStep({});
        m_connection.notify("run.cancelStart", Json::object());
    }
}

void Starter::setStep(const QString& step) {
    m_step = step;
    m_seconds = 0;
    busy() ? m_clock.start() : m_clock.stop();
    Q_EMIT changed();
}

} // namespace nodgate::gui
