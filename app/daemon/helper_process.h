#pragma once

#include "app/loop/link.h"
#include "runtimes/pty/pty.h"
#include "runtimes/runtime/ports.h"

namespace nodgate::server {

/// A run's helper, the command that starts it, and the link to it. The helper is that command or its
/// descendant, and inherits the link; or an engine starts it elsewhere, and it connects, once.
class HelperProcess {
public:
    struct Handlers {
        std::function<void(const rpc::Message&)> message;
        /// Called once, last, when nothing of the command is left.
        std::function<void(int status)> ended;
    };

    /// With `gatesCommands`, the helper holds each start of a program for the gate.
    HelperProcess(runtime::Launch& launch, runtime::Pty& terminal, std::vector<runtime::Listener> listeners,
                  bool gatesCommands, Handlers handlers);
    ~HelperProcess();

    loop::Link& link() { return *m_link; }
    /// The socket through which a gate reaches the helper.
    Fd takeGateDoor() { return std::move(m_gateDoor); }
    /// The process whose descendants are the run's; nothing while there is none.
    std::optional<pid_t> root() const;
    /// Ends the helper and all that it started.
    void kill();
    std::string errors() const { return m_errors.text(); }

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
    bool m_killedCommand = false;
    loop::Timer m_patience;
};

} // namespace nodgate::server
