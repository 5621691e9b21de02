#include "tests/integration/proxy/gate_host.h"

#include "core/localserver/wire.h"
#include "core/proxy/gate.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

namespace nodgate::test {
namespace {

Json configureMessage(const proxy::Settings& settings) {
    Json secrets = Json::array();
    for (const proxy::Secret& secret : settings.secrets) {
        secrets.push(Json::object({{"env", secret.env},
                                   {"placeholder", secret.placeholder},
                                   {"value", secret.value},
                                   {"hosts", Json::strings(secret.hosts)}}));
    }
    Json canaries = Json::array();
    for (const proxy::Canary& canary : settings.canaries) {
        canaries.push(Json::object({{"name", canary.name}, {"value", canary.value}}));
    }
    return Json::object({{"type", "configure"},
                         {"canaries", canaries},
                         {"pins", settings.pins},
                         {"narrowed", settings.narrowed},
                         {"policy", policy::toJson(settings.policy)},
                         {"trust", settings.trust},
                         {"secrets", secrets},
                         {"token", settings.token},
                         {"ca_cert", settings.caCert},
                         {"ca_key", settings.caKey}});
}

int spawnGate(Fd channel, Fd listener, std::vector<std::string> environment) {
    // Out of the way, so that placing one cannot overwrite the other.
    channel.reset(::fcntl(channel.get(), F_DUPFD_CLOEXEC, 10));
    listener.reset(::fcntl(listener.get(), F_DUPFD_CLOEXEC, 10));
    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, channel.get(), 3);
    ::posix_spawn_file_actions_adddup2(&actions, listener.get(), 4);

    std::string path = program("nodgate-gate");
    const std::array<char*, 2> arguments{path.data(), nullptr};
    std::vector<char*> variables(environment.size() + 1);
    std::ranges::transform(environment, variables.begin(), [](std::string& text) { return text.data(); });
    pid_t pid = 0;
    errno = ::posix_spawn(&pid, path.c_str(), &actions, nullptr, arguments.data(), variables.data());
    if (errno != 0) {
        throw systemError("cannot start " + path);
    }
    ::posix_spawn_file_actions_destroy(&actions);
    return pid;
}

} // namespace

policy::Policy policyFor(std::uint16_t port, std::string_view network) {
    std::string text = "version: 1\nnetwork:\n  resolve:\n";
    for (const char* name : {"api.test:443", "api.test:80", "other.test:443", "other.test:80"}) {
        text.append("    \"").append(name).append("\": \"127.0.0.1:" + std::to_string(port) + "\"\n");
    }
    const TempDir folder;
    return policy::load(folder.write("policy.yaml", text.append(network)).string(), folder.path());
}

proxy::Settings settingsFor(const localserver::Server& server, std::string_view network) {
    return {.policy = policyFor(server.port(), network), .trust = server.caPem()};
}

void echoRequest(const localserver::Request& request, localserver::Responder& responder) {
    responder.reply(200, request.method + " " + request.target + " " + request.body);
}

GateHost::GateHost(const proxy::Settings& settings, const std::vector<std::string>& environment) {
    auto [ours, theirs] = socketPair();
    Fd listener = localserver::listenOnLoopback();
    m_port = localserver::portOf(listener.get());
    m_pid = spawnGate(std::move(theirs), std::move(listener), environment);
    m_channel.emplace(std::move(ours));
    m_channel->send(configureMessage(settings));
    greet();
}

GateHost::GateHost(InProcess, proxy::Settings settings) {
    auto [ours, theirs] = socketPair();
    Fd listener = localserver::listenOnLoopback();
    m_port = localserver::portOf(listener.get());
    m_gateThread = std::thread(&proxy::Gate::serve, std::make_unique<proxy::Gate>(std::move(settings)),
                               std::move(theirs), std::move(listener));
    m_channel.emplace(std::move(ours));
    greet();
}

GateHost::~GateHost() {
    finish();
}

void GateHost::greet() {
    m_ready = m_channel->receive().value_or(rpc::Message()).head;
    if (m_ready["type"].str() != "ready") {
        finish();
        throw refused("the gate did not start: " + describe(rpc::errorFromJson(m_ready["error"])));
    }
    m_folder.write("ca.pem", m_ready["ca_cert"].str());
    m_listener = std::thread([this] { listen(); });
}

int GateHost::finish() {
    ::shutdown(m_channel->fd(), SHUT_RDWR);
    for (std::thread* thread : {&m_listener, &m_gateThread}) {
        if (thread->joinable()) {
            thread->join();
        }
    }
    int status = -1;
    if (m_pid != 0) {
        ::waitpid(std::exchange(m_pid, 0), &status, 0);
    }
    return status;
}

void GateHost::listen() {
    while (auto message = m_channel->receive()) {
        const Json head = message->head;
        const bool answers = head["type"].str() == "request" && head["verdict"].str() != "ask" && !m_holding;
        {
            const std::lock_guard lock(m_mutex);
            m_everything += head.dump() + message->body + "\n";
            m_messages.push_back(std::move(*message));
        }
        m_arrived.notify_all();
        // Sending fails once finish() has shut the socket.
        if (answers && !errorOf([&] { answer(head, head["verdict"].str() == "allow"); }).empty()) {
            return;
        }
    }
}

void GateHost::send(const Json& head) {
    const std::lock_guard lock(m_sending);
    m_channel->send(head);
}

Json GateHost::change(const proxy::Settings& settings) {
    send(configureMessage(settings).set("type", "policy"));
    return next("applied").head;
}

rpc::Message GateHost::nextWith(std::string_view verdict) {
    for (;;) {
        if (rpc::Message request = next("request"); request.head["verdict"].str() == verdict) {
            return request;
        }
    }
}

void GateHost::answer(const Json& request, bool allow, std::string_view note) {
    send(Json::object({{"type", "verdict"},
                       {"id", request["id"]},
                       {"allow", allow},
                       {"rule", request["rule"]},
                       {"reason", request["reason"]},
                       {"note", note}}));
}

rpc::Message GateHost::next(std::string_view type) {
    std::unique_lock lock(m_mutex);
    auto found = m_messages.end();
    const auto search = [&] {
        found =
            std::ranges::find_if(m_messages, [&](const auto& one) { return one.head["type"].str() == type; });
        return found != m_messages.end();
    };
    if (!m_arrived.wait_for(lock, std::chrono::seconds(30), search)) {
        throw refused("the gate sent no " + std::string(type) + ", only: " + m_everything);
    }
    rpc::Message message = std::move(*found);
    m_messages.erase(found);
    return message;
}

std::string GateHost::everything() {
    const std::lock_guard lock(m_mutex);
    return m_everything;
}

Command GateHost::curlCommand(const std::vector<std::string>& arguments) const {
    Command command{.arguments = {"curl", "-q", "-sS", "--proxy",
                                  "http://127.0.0.1:" + std::to_string(m_port), "--cacert",
                                  m_folder.path() / "ca.pem"}};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    return command;
}

} // namespace nodgate::test
