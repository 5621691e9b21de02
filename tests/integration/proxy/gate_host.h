#pragma once

#include "core/localserver/server.h"
#include "core/proxy/settings.h"
#include "core/rpc/channel.h"
#include "tests/support/process.h"
#include "tests/support/test.h"

#include <atomic>
#include <condition_variable>
#include <deque>

namespace nodgate::test {

/// A policy that leads api.test and other.test, on ports 443 and 80, to `port` on loopback.
/// `network` adds keys to that section, each line indented by two spaces, and may go on with others.
policy::Policy policyFor(std::uint16_t port, std::string_view network = "  default: allow\n");
/// Settings with that policy, which trust the server.
proxy::Settings settingsFor(const localserver::Server& server,
                            std::string_view network = "  default: allow\n");
/// Replies with the method, the target and the body.
void echoRequest(const localserver::Request& request, localserver::Responder& responder);
inline const localserver::Options overTls{.tlsHosts = {"api.test", "other.test"}};

/// Starts a gate and plays its daemon. Left alone, it confirms allows and denies, and holds asks.
class GateHost {
public:
    /// The real nodgate-gate. Throws the gate's reason where it fails to start.
    explicit GateHost(const proxy::Settings& settings, const std::vector<std::string>& environment = {});
    struct InProcess {};
    /// The same code on a thread, which lets the settings' limits and resolver take effect.
    GateHost(InProcess, proxy::Settings settings);
    ~GateHost();

    std::uint16_t port() const { return m_port; }
    int pid() const { return m_pid; }
    const Json& ready() const { return m_ready; }
    /// Closes the gate's socket, and returns its wait status.
    int finish();

    /// From now on, no verdict is sent but by answer().
    void holdAll() { m_holding = true; }
    void answer(const Json& request, bool allow, std::string_view note = {});
    void send(const Json& head);
    /// Sends `policy`, and returns the gate's `applied`.
    Json change(const proxy::Settings& settings);
    /// The next request with this verdict; earlier ones are dropped.
    rpc::Message nextWith(std::string_view verdict);
    /// Takes the oldest message of this type, waiting for one; throws where none comes.
    rpc::Message next(std::string_view type);
    /// Every head and body so far.
    std::string everything();

    /// curl, set to use the gate and trust its CA.
    Command curlCommand(const std::vector<std::string>& arguments) const;
    Outcome curl(const std::vector<std::string>& arguments) const { return execute(curlCommand(arguments)); }

private:
    void greet();
    void listen();

    TempDir m_folder;
    std::optional<rpc::Channel> m_channel;
    std::uint16_t m_port = 0;
    int m_pid = 0;
    Json m_ready;
    std::atomic<bool> m_holding = false;
    std::mutex m_sending;
    std::mutex m_mutex;
    std::condition_variable m_arrived;
    std::deque<rpc::Message> m_messages;
    std::string m_everything;
    std::thread m_gateThread;
    std::thread m_listener;
};

} // namespace nodgate::test
