#include "app/gui/tool.h"

namespace nodgate::gui {

void Tool::start(const QStringList& arguments, Handlers handlers, const QByteArray& input) {
    cancel();
    QProcess* process = m_process = new QProcess;
    const auto end = [this, process, ended = std::move(handlers.ended)](int status, const QString& errors) {
        m_process = nullptr;
        process->deleteLater();
        ended(status, errors);
    };
    QObject::connect(process, &QProcess::readyReadStandardOutput,
                     [process, output = std::move(handlers.output)] {
                         if (const QByteArray bytes = process->readAllStandardOutput(); output) {
                             output(bytes);
                         }
                     });
    QObject::connect(process, &QProcess::finished, [process, end](int status, QProcess::ExitStatus how) {
        const std::string errors = replaced(process->readAllStandardError().toStdString(), "nodgate: ", "");
        how == QProcess::NormalExit ? end(status, shown(trimmed(errors), Layout::KeepLines))
                                    : end(-1, Connection::tr("The nodgate command crashed."));
    });
    QObject::connect(process, &QProcess::errorOccurred, [process, end](QProcess::ProcessError error) {
        if (error == QProcess::FailedToStart) {
            end(-1,
                Connection::tr("Cannot run %1.\nInstall it beside nodgate-daemon.").arg(process->program()));
        }
    });
    process->start(QString::fromStdString(m_connection.commandLine()), arguments);
    if (running()) {
        process->write(input);
        process->closeWriteChannel();
    }
}

void Tool::collect(const QStringList& arguments, const Collected& ended, const QByteArray& input) {
    const auto output = std::make_shared<QByteArray>();
    start(arguments,
          {[output](const QByteArray& bytes) { *output += bytes; },
           [output, ended](int status, const QString& errors) {
               ended(status, QString::fromUtf8(*output), errors);
           }},
          input);
}

void Tool::cancel() {
    if (QProcess* process = std::exchange(m_process, nullptr)) {
        process->disconnect();
        process->kill();
        process->waitForFinished();
        process->deleteLater();
    }
}

} // namespace nodgate::gui
