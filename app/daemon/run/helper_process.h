#pragma once

#include "app/daemon/run/helper.h"
#include "app/loop/link.h"
#include "runtimes/pty/pty.h"
#include "runtimes/runtime/ports.h"

namespace nodgate::server {

/// A run's helper, the command that starts it, and the link to it. The helper is that command or its
/// descendant, and inherits the link; or an engine starts it elsewhere, and it connects, once.
class HelperProcess : public Helper {
public:
    /// With `gatesCommands`, the helper holds each start of a program for the gate.
    HelperProcess(runtime::Launch& launch, runtime::Pty& terminal, std::vector<runtime::Listener> listeners,
                  bool gatesCommands, Handlers handlers);
    ~HelperProcess() override;

    Fd takeListener() override { return root() ? m_link->takeAttached() : Fd(); }
    Fd takeGateDoor() override { return std::move(m_gateDoor); }
    void launch(const Json& message) override { m_link->send(message); }
    std::optional<pid_t> root() const override;
    void freeze() override;
    void thaw() override;
    bool signal(int number) override;
    void kill() override;
    std::string errors() const override { return m_errors.text(); }
    std::string loss() const override {
        return m_farewell ? "" : "the run's helper was killed, and the agent with it";
    }

private:
    void startInheriting();
    void startConnecting();
    void accept();
    void stopListening();
    void handOver(Fd socket, bool withTerminal);
    void killCommand();
    void commandEnded();
    void cleanUp(int status);

    runtime::Launch& m_launch;
    runtime::Pty& m_terminal;
    std::vector<runtime::Listener> m_listeners;
    bool m_gatesCommands;
    Fd m_gateDoor;
    Handlers m_handlers;
    runtime::ErrorCapture m_errors;

    Fd m_door;
    std::optional<loop::Watch> m_knock;
    pid_t m_peer = 0;
    Fd m_peerHandle; ///< The peer is no child of ours, so its number alone may come to mean another.

    std::optional<runtime::Child> m_command;
    std::optional<loop::Watch> m_commandEnded;
    std::optional<loop::Link> m_link;
    std::vector<pid_t> m_frozen;
    bool m_killedCommand = false;
    bool m_farewell = false; ///< The helper has seen the agent end.
    loop::Timer m_patience;
};

} // namespace nodgate::server
