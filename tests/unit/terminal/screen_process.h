#pragma once

#include "core/rpc/channel.h"
#include "tests/support/test.h"

#include <QProcess>

#include <fcntl.h>
#include <unistd.h>

namespace nodgate::test {

/// The real nodgate-screen, with the test in the daemon's place.
class ScreenProcess {
public:
    ScreenProcess() {
        auto [ours, theirs] = socketPair();
        m_process.setChildProcessModifier([fd = theirs.get()] {
            ::dup2(fd, rpc::inheritedChannel);
            ::fcntl(rpc::inheritedChannel, F_SETFD, 0);
        });
        m_process.setProcessChannelMode(QProcess::ForwardedChannels);
        m_process.start(program("nodgate-screen").c_str(), {});
        m_channel.emplace(std::move(ours));
    }
    ~ScreenProcess() { close(); }

    void send(const char* type, Json head = Json::object(), std::string_view body = {}) {
        m_channel->send(head.set("type", type), body);
    }
    void addLane(const Fd& pipe) { m_channel->send(Json::object({{"type", "lane"}}), {}, pipe.get()); }
    void output(std::string_view bytes) { send("output", Json::object(), bytes); }
    rpc::Message receive() { return m_channel->receive().value(); }

    /// Every message up to the answer to a request for the text, which is the last.
    std::vector<rpc::Message> drain() {
        send("text", Json::object({{"id", 7}}));
        std::vector<rpc::Message> messages;
        do {
            messages.push_back(receive());
        } while (messages.back().head["type"].str() != "text");
        return messages;
    }

    /// Closes the socket and returns the exit status; -1 for a crash or a hang.
    int close() {
        m_channel.reset();
        const bool ended = m_process.state() == QProcess::NotRunning || m_process.waitForFinished();
        return ended && m_process.exitStatus() == QProcess::NormalExit ? m_process.exitCode() : -1;
    }
    qint64 pid() const { return m_process.processId(); }

private:
    QProcess m_process;
    std::optional<rpc::Channel> m_channel;
};

} // namespace nodgate::test
