#pragma once

#include "app/daemon/remote/far_link.h"
#include "app/daemon/run/helper.h"
#include "app/daemon/run/journal.h"
#include "runtimes/pty/pty.h"
#include "runtimes/remote/cargo.h"
#include "runtimes/runtime/ports.h"

namespace nodgate::server {

/// A remote run's helper, and the machine that it is on: made, filled, started, emptied and destroyed.
class Outpost : public Helper {
public:
    /// What the rest of the run has to know of the far side.
    struct Reports {
        std::function<void(const provider::Machine&)> placed;
        /// While it is not null, the workspaces are live far away.
        std::function<void(Mirror*)> mirrored;
        std::function<void(const std::string& sentence)> warn;
    };

    Outpost(Journal& journal, const runtime::Request& request, runtime::Launch& launch,
            runtime::Pty& terminal, std::vector<runtime::Listener> listeners, Handlers handlers,
            Reports reports);

    Fd takeListener() override { return std::move(m_gateChute); }
    Fd takeGateDoor() override { return std::move(m_gateDoor); }
    void launch(const Json& message) override;
    std::optional<pid_t> root() const override { return std::nullopt; }
    void freeze() override { tell("freeze"); }
    void thaw() override { tell("thaw"); }
    bool signal(int number) override;
    void kill() override;
    std::string errors() const override { return m_errors; }
    std::string loss() const override { return m_loss; }

private:
    enum class Stage { Making, Filling, Running, Emptying, Leaving };

    void call(ProviderCall::Request request, const std::function<void(const std::string& output)>& next);
    void create();
    void takeMachine(const std::string& answer);
    void openLink();
    void connect();
    void startHelper();
    void hear(const rpc::Message& message);
    void linkChanged(bool up, const std::string& cause);
    void tell(const char* type, Json members = Json::object());
    void renew();

    void fail(const Error& error);
    void noteFailure(const Error& error);
    void linkBroke(const Error& error);
    void empty();
    void leave(const Failure& unfetched);
    void destroy();
    void finish();

    Journal& m_journal;
    RunFolder m_folder;
    runtime::Environment m_environment;
    runtime::Options m_options;
    runtime::Launch& m_launch;
    runtime::Pty& m_terminal;
    std::vector<runtime::Listener> m_listeners;
    Handlers m_handlers;
    Reports m_reports;

    std::vector<runtime::Cargo> m_cargo;
    Lease m_lease;
    provider::Machine m_machine;
    std::vector<Mirrored> m_mirrored;
    Stage m_stage = Stage::Making;
    bool m_exists = true; ///< As far as is known, the provider may have made something.
    bool m_killed = false;
    bool m_linkReplaced = false;
    int m_status = static_cast<int>(Error::Kind::CannotStart);
    std::string m_errors;
    std::string m_loss;
    Fd m_gateChute;
    Fd m_gateDoor;

    std::optional<ProviderCall> m_call;
    std::optional<ProviderCall> m_renewal;
    std::optional<FarLink> m_link;
    std::optional<Mirror> m_mirror;
    loop::Timer m_renewTimer;
    loop::Timer m_patience;
    loop::Lifetime m_lifetime;
};

} // namespace nodgate::server
