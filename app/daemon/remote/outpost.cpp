// A remote run, from its order to its running agent.

#include "app/daemon/remote/outpost.h"

#include "core/base/clock.h"
#include "core/base/digest.h"
#include "runtimes/process/memory_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <csignal>

namespace nodgate::server {
namespace {

constexpr int createSeconds = 900;
constexpr int copySeconds = 600;
constexpr int renewSeconds = 120;

Json cellsOf(const runtime::Pty& terminal) {
    return Json::object({{"rows", terminal.size().rows}, {"cols", terminal.size().cols}});
}

} // namespace

Outpost::Outpost(Journal& journal, const runtime::Request& request, runtime::Launch& launch,
                 runtime::Pty& terminal, std::vector<runtime::Listener> listeners, Handlers handlers,
                 Reports reports)
    : m_journal(journal), m_folder(request.directory), m_environment(request.userEnvironment),
      m_options(request.options), m_launch(launch), m_terminal(terminal), m_listeners(std::move(listeners)),
      m_handlers(std::move(handlers)), m_reports(std::move(reports)),
      m_cargo(runtime::cargoOf(request, launch)), m_lease(Lease::create(request.run, request.options.remote)),
      m_renewTimer([this] { renew(); }), m_patience([this] {
          fail(cannotStart("the run was stopped, and " + m_options.remote + " did not answer in time"));
      }) {
    m_lease.save(m_folder);
    create();
    m_journal.hooks().update(Json::object({{"link", "connecting"}}));
}

void Outpost::call(ProviderCall::Request request, const std::function<void(const std::string&)>& next) {
    m_call.emplace(m_lease, m_environment, std::move(request),
                   [this, next](const Failure& failure, int status, const std::string& output) {
                       // A `create` that reports its own failure has left nothing.
                       m_exists = !m_lease.folder.empty() || status != provider::failureStatus;
                       try {
                           failure ? fail(*failure) : next(output);
                       } catch (const std::exception& error) {
                           fail(asError(error));
                       }
                   });
}

void Outpost::create() {
    const provider::Order order{.image = m_options.image,
                                .cpus = m_options.cpus,
                                .memoryBytes = m_options.memoryBytes,
                                .ttlSeconds = m_lease.ttlSeconds(),
                                .folders = runtime::foldersFor(m_cargo)};
    const Fd file = runtime::memoryFile(order.toJson().dump() + "\n");
    call({.words = {"create"}, .input = file.get(), .seconds = createSeconds},
         [this](const std::string& answer) { takeMachine(answer); });
}

void Outpost::takeMachine(const std::string& answer) {
    try {
        m_machine = provider::Machine::fromJson(Json::parse(answer));
    } catch (const Error& error) {
        throw cannotStart("the provider of " + m_options.remote +
                              " gave an answer that cannot be used: " + error.what(),
                          "docs/providers.md says what `create` must print.");
    }
    m_lease.handle = m_machine.handle;
    m_lease.folder = m_machine.folder;
    m_lease.save(m_folder);
    m_renewTimer.start(m_lease.ttlSeconds() * 1000 / 4);
    m_reports.placed(m_machine);
    const Fd program(::open(siblingProgram("nodgate-far").c_str(), O_RDONLY | O_CLOEXEC));
    if (!program) {
        throw systemError("cannot read " + siblingProgram("nodgate-far").string());
    }
    call({.words = {"copy", "in", m_lease.farProgram(), "700"},
          .input = program.get(),
          .seconds = copySeconds},
         [this](const std::string&) { openLink(); });
}

void Outpost::openLink() {
    using Role = runtime::Cargo::Role;
    Json programs = Json::array();
    for (const runtime::Cargo& cargo : m_cargo) {
        const fs::path place = cargo.placeOn(m_machine);
        if (!place.empty() && cargo.role != Role::Cache) {
            m_mirrored.push_back(
                {cargo.bind.source, place, cargo.bind.writable, cargo.role == Role::Workspace});
        }
        if (cargo.role == Role::Program && place != cargo.bind.target) {
            programs.push(place.parent_path().string());
        }
    }
    connect();
    m_link->send("programs", Json::object({{"folders", programs}}));
    m_mirror.emplace([this] { return m_link->openFiles(); }, m_mirrored);
}

void Outpost::connect() {
    m_link.emplace(
        m_lease, m_environment, m_mirrored,
        FarLink::Handlers{.message = [this](const rpc::Message& message) { hear(message); },
                          .changed = [this](bool up, const std::string& cause) { linkChanged(up, cause); },
                          .broken = [this](const Error& error) { linkBroke(error); }});
}

void Outpost::linkChanged(bool up, const std::string& cause) {
    if (m_stage == Stage::Leaving) {
        return;
    }
    m_journal.hooks().update(Json::object({{"link", up ? "up" : "lost"}}));
    if (m_stage == Stage::Making) {
        m_stage = Stage::Filling;
        m_mirror->push([this](const Failure& failure) {
            try {
                if (m_stage == Stage::Filling) {
                    failure ? fail(*failure) : startHelper();
                }
            } catch (const Error& error) {
                fail(error);
            }
        });
        return;
    }
    m_journal.add({.kind = "link",
                   .summary = "The link to " + m_options.remote +
                              (up ? " is back" : " is lost, so the agent has no gate: " + cause),
                   .by = "nodgate",
                   .detail = Json::object({{"link", up ? "up" : "lost"}})});
    if (up) {
        renew();
        m_stage == Stage::Emptying ? empty() : void();
    } else {
        m_mirror->abandon(refused("the link to " + m_options.remote + " is lost", "Wait until it is back."));
    }
    if (m_killed) {
        kill();
    }
}

void Outpost::startHelper() {
    for (const std::string& warning : m_mirror->warnings()) {
        m_reports.warn(warning);
    }
    m_link->hand("terminal", m_terminal.slaveFd(), cellsOf(m_terminal).set("echo", m_terminal.echoes()));
    m_terminal.whenResized(m_lifetime.bind([this] { tell("resize", cellsOf(m_terminal)); }));
    m_terminal.closeSlave();
    if (const Fd stdio = std::move(m_launch.stdio)) {
        m_link->hand("stdio", stdio.get());
    }
    for (auto [kind, kept] : {std::pair{"chute", &m_gateChute}, std::pair{"door", &m_gateDoor}}) {
        auto [ours, theirs] = socketPair();
        m_link->hand(kind, theirs.get());
        *kept = std::move(ours);
    }
    Json binds = Json::array();
    for (const runtime::Cargo& cargo : m_cargo) {
        binds.push(Json::object({{"source", cargo.placeOn(m_machine).string()},
                                 {"target", cargo.bind.target.string()},
                                 {"writable", cargo.bind.writable},
                                 {"cache", cargo.role == runtime::Cargo::Role::Cache}}));
    }
    Json ports = Json::array();
    for (const runtime::Listener& listener : m_listeners) {
        ports.push(listener.port.inside);
    }
    const runtime::Account account = m_options.asRoot ? runtime::Account{0, 0} : runtime::Account::ordinary();
    m_link->send("start",
                 Json::object({{"dedicated", m_machine.isolation == provider::Machine::Isolation::Dedicated},
                               {"binds", binds},
                               {"ports", ports},
                               {"user", account.user},
                               {"group", account.group},
                               {"seccomp", toBase64(m_launch.seccomp)}}));
    for (const runtime::Listener& listener : std::exchange(m_listeners, {})) {
        m_link->hand("port", listener.socket.get(), Json::object({{"port", listener.port.inside}}));
    }
    m_stage = Stage::Running;
}

void Outpost::launch(const Json& message) {
    if (m_stage != Stage::Running) {
        return;
    }
    if (!m_lease.work.empty()) {
        m_link->send("launch", message);
        return;
    }
    // The CA, the gate's port and the agent's settings were written only once the gate was up.
    m_mirror->push(
        [this, message](const Failure& failure) {
            try {
                if (failure) {
                    fail(*failure);
                } else if (m_stage == Stage::Running) {
                    m_lease.work = m_mirrored;
                    m_lease.save(m_folder);
                    m_reports.mirrored(&*m_mirror);
                    m_link->send("launch", message);
                }
            } catch (const Error& error) {
                m_lease.work.clear();
                fail(error);
            }
        },
        {m_launch.freshHome, m_launch.trustFile.parent_path()});
}

void Outpost::hear(const rpc::Message& message) {
    if (m_stage != Stage::Running) {
        return;
    }
    if (message.head["type"].str() != "exited") {
        m_handlers.message(message);
        return;
    }
    m_status = static_cast<int>(message.head["status"].integer());
    m_errors = message.head["errors"].str();
    if (const std::string& remedy = message.head["remedy"].str(); !remedy.empty()) {
        const Error error = cannotStart("the sandbox on " + m_options.remote + " did not start: " + m_errors,
                                        "On that machine: " + remedy);
        m_handlers.message({Json::object({{"type", "failed"}, {"error", rpc::errorToJson(error)}})});
    }
    m_stage = Stage::Emptying;
    empty();
}

void Outpost::tell(const char* type, Json members) {
    if (m_stage == Stage::Running) {
        m_link->send(type, std::move(members));
    }
}

bool Outpost::signal(int number) {
    tell("signal", Json::object({{"number", number}}));
    return m_stage == Stage::Running && m_link->up();
}

void Outpost::renew() {
    m_renewTimer.start(renewSeconds * 1000);
    const auto renewed = [this](const Failure& failure, int /*status*/, const std::string&) {
        if (failure) {
            m_reports.warn("The time to live on " + m_options.remote +
                           " was not renewed: " + describe(*failure));
            return;
        }
        m_renewTimer.start(m_lease.ttlSeconds() * 1000 / 4);
        m_lease.extend();
        m_lease.save(m_folder);
    };
    // A link that comes back often must not make a login each time.
    if (m_lease.expiresMs - nowMs() > m_lease.ttlSeconds() * 1000 * 7 / 8) {
        m_renewTimer.start(m_lease.ttlSeconds() * 1000 / 8);
        return;
    }
    m_renewal.emplace(m_lease, m_environment,
                      ProviderCall::Request{.words = {"renew", std::to_string(m_lease.ttlSeconds())},
                                            .seconds = renewSeconds},
                      renewed);
}

} // namespace nodgate::server
