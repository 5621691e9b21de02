#pragma once

#include "tests/harness/home.h"

namespace nodgate::test {

/// nodgate-gui in a process of its own.
class RealWindow {
public:
    explicit RealWindow(const Home& home, std::map<std::string, std::string> environment = {}) {
        environment.insert(home.environment.begin(), home.environment.end());
        environment.insert(
            {{"QT_LOGGING_RULES", "nodgate.window.debug=true"}, {"QT_FORCE_STDERR_LOGGING", "1"}});
        m_process.setProcessChannelMode(QProcess::MergedChannels);
        start(m_process,
              {.arguments = {program("nodgate-gui")}, .environment = environment, .directory = home.repo()});
    }
    ~RealWindow() {
        m_process.kill();
        m_process.waitForFinished();
    }

    qint64 pid() const { return m_process.processId(); }

    /// The line that it logs once it has drawn its runs and its first page.
    std::string awaitUsable() {
        while (m_process.canReadLine() || m_process.waitForReadyRead(patienceMs)) {
            if (m_process.canReadLine()) {
                std::string line = m_process.readLine().toStdString();
                if (line.find("usable: ") != std::string::npos) {
                    return line;
                }
                m_complaints += line;
            }
        }
        throw refused("the window did not open: " + complaints());
    }

    /// All else that it has written.
    std::string complaints() { return m_complaints += m_process.readAll().toStdString(); }

private:
    QProcess m_process;
    std::string m_complaints;
};

} // namespace nodgate::test
