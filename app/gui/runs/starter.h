#pragma once

#include "app/gui/connection.h"

namespace nodgate::gui {

/// The one start that is under way: a new run, a resumed one, a fork or the demo.
class Starter : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The workbench owns the starter")
    Q_PROPERTY(bool busy READ busy NOTIFY changed)
    Q_PROPERTY(QString progress READ progress NOTIFY changed)

public:
    using Done = std::function<void(const Json& result)>;

    explicit Starter(Connection& connection);

    bool busy() const { return !m_step.isEmpty(); }
    /// What is being done and for how long; empty while nothing is.
    QString progress() const;

    /// Starts the daemon where none runs. After cancel(), neither callback runs.
    void call(const QString& step, std::string_view method, Json params, const Done& done,
              const Connection::OnError& failed);
    /// A run whose agent has started meanwhile is stopped.
    Q_INVOKABLE void cancel();

Q_SIGNALS:
    void changed();

private:
    void setStep(const QString& step);

    Connection& m_connection;
    QString m_step;
    QTimer m_clock;
    int m_seconds = 0;
    int m_attempt = 0; ///< Unlike a forgotten call, a cancelled one still needs its reply.
};

} // namespace nodgate::gui
