#include "tests/support/process.h"

#include "core/base/error.h"
#include "core/base/text.h"

namespace nodgate::test {

bool isWithheldFromTests(const QString& name) {
    return name.endsWith("_proxy", Qt::CaseInsensitive) || name.startsWith("ANTHROPIC_") ||
           name.startsWith("CLAUDE_") || name.endsWith("_API_KEY") || name.endsWith("_TOKEN") ||
           name == "DBUS_SESSION_BUS_ADDRESS" || name == "CODEX_HOME" || name == "GEMINI_CLI_HOME" ||
           name == "XDG_DATA_HOME";
}

void start(QProcess& process, const Command& command) {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const QString& name : environment.keys()) {
        if (isWithheldFromTests(name)) {
            environment.remove(name);
        }
    }
    for (const auto& [name, value] : command.environment) {
        environment.insert(QString::fromStdString(name), QString::fromStdString(value));
    }
    QStringList arguments;
    for (const std::string& argument : command.arguments) {
        arguments << QString::fromStdString(argument);
    }
    process.setProcessEnvironment(environment);
    process.setWorkingDirectory(QString::fromStdString(command.directory));
    const QString executable = arguments.takeFirst();
    process.start(executable, arguments);
    process.waitForStarted();
    process.write(QByteArray::fromStdString(command.input));
}

Outcome finish(QProcess& process, int timeoutMs) {
    process.closeWriteChannel();
    if (process.state() != QProcess::NotRunning && !process.waitForFinished(timeoutMs)) {
        process.kill();
        process.waitForFinished();
    }
    const bool ended =
        process.error() != QProcess::FailedToStart && process.exitStatus() == QProcess::NormalExit;
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput().toStdString(),
            process.readAllStandardError().toStdString()};
}

Outcome execute(const Command& command) {
    QProcess process;
    start(process, command);
    return finish(process, command.timeoutMs);
}

std::string outputOf(const Command& command) {
    const Outcome outcome = execute(command);
    if (outcome.status != 0) {
        throw refused(join(command.arguments, " ") + " failed: " + outcome.err);
    }
    return outcome.out;
}

std::string git(const fs::path& repository, const std::vector<std::string>& arguments) {
    Command command{.arguments = {"git", "-c", "user.name=Test", "-c", "user.email=test@example.invalid",
                                  "-c", "init.defaultBranch=main", "-c", "protocol.file.allow=always"},
                    .environment = {{"GIT_CONFIG_GLOBAL", "/dev/null"}, {"GIT_CONFIG_NOSYSTEM", "1"}},
                    .directory = repository};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    return outputOf(command);
}

} // namespace nodgate::test
