#pragma once

#include "app/gui/connection.h"

namespace nodgate::gui {

/// The question before a run or a workflow is removed. Force is offered only beside the daemon's refusal.
class Removal : public QObject {
    Q_OBJECT
    QML_ELEMENT
    QML_UNCREATABLE("The current run owns its removal")
    Q_PROPERTY(QString question MEMBER m_question NOTIFY changed)
    Q_PROPERTY(bool refused READ wasRefused NOTIFY changed)
    Q_PROPERTY(bool busy READ busy NOTIFY changed)

public:
    /// `noun` is "run" or "workflow".
    explicit Removal(Connection& connection, std::string noun = "run")
        : m_connection(connection), m_noun(std::move(noun)) {}

    bool wasRefused() const { return m_stage == Stage::Refused; }
    bool busy() const { return m_stage == Stage::Sending; }

    void setRun(const std::string& run);
    Q_INVOKABLE void ask();
    Q_INVOKABLE void cancel() { setStage(Stage::Closed, {}); }
    Q_INVOKABLE void confirm();

Q_SIGNALS:
    void changed();
    void removed(const nodgate::Json& result);

private:
    enum class Stage { Closed, Asking, Sending, Refused };

    void setStage(Stage stage, const QString& question);

    Connection& m_connection;
    std::string m_noun;
    std::string m_run;
    Stage m_stage = Stage::Closed;
    QString m_question;
};

} // namespace nodgate::gui
