// The endpoint's clients, and their commands and events.

#include "app/browser/port.h"

#include "core/cdp/commands.h"
#include "core/operations/words.h"

#include <netinet/in.h>
#include <netinet/tcp.h>

namespace nodgate::browser {
namespace {

constexpr std::size_t mostClients = 32;
constexpr std::size_t mostWaitingBytes = 16 << 20;
/// A client that has let this much pile up is dropped.
constexpr std::size_t stuckBacklog = 2 * largestMessage;

} // namespace

Port::Port(Fd listener, Parts parts) : m_listener(std::move(listener)), m_parts(parts) {
    parts.browser.takenByClient = [this](cdp::Envelope& event) { return take(event); };
    parts.downloads.announce = [this](const cdp::Envelope& event) { announce(event); };
    parts.browser.on("Target.detachedFromTarget", [this](const Json& event, const std::string&) {
        const auto found = m_sessions.find(event["sessionId"].str());
        if (const ClientPtr client = found != m_sessions.end() ? found->second.client.lock() : nullptr) {
            client->stage = Client::Stage::Leaving;
        }
    });
}

void Port::watch(std::vector<pollfd>& watched) const {
    watched.push_back({m_listener.get(), POLLIN, 0});
    for (const ClientPtr& client : m_clients) {
        watched.push_back(
            client->wire.watch(client->waitingBytes + client->wire.input.size() < mostWaitingBytes));
    }
}

void Port::serve() {
    while (Fd socket{::accept4(m_listener.get(), nullptr, nullptr, SOCK_CLOEXEC)}) {
        const int atOnce = 1;
        ::setsockopt(socket.get(), IPPROTO_TCP, TCP_NODELAY, &atOnce, sizeof atOnce);
        const auto client = std::make_shared<Client>(std::move(socket));
        if (m_clients.size() < mostClients) {
            m_clients.push_back(client);
        } else {
            answer(*client, 503, "The browser has 32 connections open, which is the limit.");
            client->wire.flush();
        }
    }
    std::erase_if(m_clients, [this](const ClientPtr& client) {
        serve(client);
        const Wire& wire = client->wire;
        const bool gone = wire.ended() || wire.backlog() > stuckBacklog ||
                          (client->stage == Client::Stage::Leaving && wire.backlog() == 0);
        if (gone && !client->session.empty()) {
            m_parts.browser.call("Target.detachFromTarget", Json::object({{"sessionId", client->session}}));
            forget(client->session);
        }
        return gone;
    });
}

void Port::serve(const ClientPtr& client) {
    if (client->waitingBytes + client->wire.input.size() < mostWaitingBytes) {
        client->wire.receive();
    }
    try {
        if (client->stage == Client::Stage::Asking) {
            readRequest(client);
        } else if (client->stage == Client::Stage::Talking) {
            readCommands(client);
        }
    } catch (const http::Malformed& error) {
        answer(*client, error.status(), error.what());
    } catch (const http::BadFrame& error) {
        client->wire.send(http::frameOf(http::closeMessage(error.code(), error.what()), http::Side::Server));
        client->stage = Client::Stage::Leaving;
    }
    while (client->stage == Client::Stage::Talking && !client->waiting.empty() && !m_held &&
           !m_parts.browser.congested()) {
        cdp::Envelope command = std::move(client->waiting.front());
        client->waiting.pop_front();
        client->waitingBytes -= sizeof command + command.params.size();
        obey(client, std::move(command));
    }
    client->wire.flush();
}

void Port::readCommands(const ClientPtr& client) {
    std::string& input = client->wire.input;
    std::string_view rest = input;
    while (const auto message = client->frames.read(rest)) {
        if (message->opcode == http::Opcode::Ping) {
            client->wire.send(http::frameOf({http::Opcode::Pong, message->payload}, http::Side::Server));
        } else if (message->opcode == http::Opcode::Close) {
            client->wire.send(http::frameOf(*message, http::Side::Server));
            client->stage = Client::Stage::Leaving;
        } else if (message->opcode != http::Opcode::Pong) {
            try {
                cdp::Envelope command = cdp::Envelope::parse(message->payload);
                // Else a tab that the person opens would wait for the agent, which waits for the person.
                if (m_held && command.method == "Runtime.runIfWaitingForDebugger") {
                    obey(client, std::move(command));
                    continue;
                }
                client->waitingBytes += sizeof command + command.params.size();
                client->waiting.push_back(std::move(command));
            } catch (const Error& error) {
                send(*client, {.error = errorText(error.what(), -32700)});
            }
        }
    }
    input.erase(0, input.size() - rest.size());
}

void Port::obey(const ClientPtr& client, cdp::Envelope command) {
    cdp::Envelope reply{.id = command.id, .session = command.session};
    command.session = command.session.empty() ? client->session : command.session;
    const auto session = m_sessions.find(command.session);
    if (!command.id || command.method.empty()) {
        reply.error = errorText("A command needs an integer \"id\" and a \"method\"", -32600);
    } else if (session == m_sessions.end() || session->second.client.lock() != client) {
        reply.error = errorText("Session with given id not found.", -32001);
    } else {
        try {
            reply.result = prepare(command) ? "" : "{}";
        } catch (const Error& error) {
            reply.error = errorText(describe(error));
            m_parts.hearings.reject("browser.command", command.method + ": " + error.what());
        }
    }
    if (!reply.error.empty() || !reply.result.empty()) {
        send(*client, std::move(reply));
        if (command.method == "Browser.close") {
            client->wire.send(http::frameOf({http::Opcode::Close, ""}, http::Side::Server));
            client->stage = Client::Stage::Leaving;
        }
        return;
    }
    const auto answered = [this, weak = std::weak_ptr(client), id = command.id, method = command.method,
                           place = command.session](cdp::Envelope& result) {
        noteResult(method, place, result);
        if (const ClientPtr asker = weak.lock()) {
            result.id = id;
            result.session = place;
            send(*asker, std::move(result));
        }
    };
    m_parts.browser.pass(
        {.method = command.method, .session = command.session, .params = std::move(command.params)},
        answered);
}

bool Port::prepare(cdp::Envelope& command) {
    cdp::screen(command);
    const std::string& method = command.method;
    if (method == "Browser.close") {
        return false; // It is the run's, and other clients may be using it.
    }
    if (method.ends_with(".setDownloadBehavior")) {
        const Json params = cdp::readJson(command.params);
        m_parts.downloads.wish(params);
        m_sessions.at(command.session).hearsDownloads |= params["eventsEnabled"].boolean();
        return false;
    }
    if (method == "DOM.setFileInputFiles") {
        Json params = cdp::readJson(command.params);
        command.params = params.set("files", lent(params["files"])).dump();
    } else if (method == "Input.dispatchDragEvent") {
        Json params = cdp::readJson(command.params);
        if (params["data"].has("files")) {
            params.set("data", Json(params["data"]).set("files", lent(params["data"]["files"])));
        }
        command.params = params.isObject() ? params.dump() : "";
    } else if (method == "Target.activateTarget") {
        m_parts.pages.use(cdp::readJson(command.params)["targetId"].str());
    }
    if (operations::isListed("Input.* Page.navigate* Page.reload Page.bringToFront Page.captureScreenshot",
                             method)) {
        m_parts.pages.use(m_sessions.at(command.session).target);
    }
    return true;
}

Json Port::lent(const Json& paths) const {
    Json copies = Json::array();
    for (const Json& path : paths.items()) {
        if (m_parts.files == nullptr) {
            throw refused("nodgate gives a remote browser no file by its path",
                          "Send the file's content, as Playwright does.");
        }
        copies.push(m_parts.files->lend(path.str()));
    }
    return copies;
}

void Port::noteResult(const std::string& method, const std::string& session, const cdp::Envelope& reply) {
    const auto parent = m_sessions.find(session);
    if (reply.result.empty()) {
        return;
    }
    if (method == "Target.createBrowserContext") {
        m_parts.downloads.govern(cdp::readJson(reply.result)["browserContextId"].str());
    } else if (parent != m_sessions.end() && method.starts_with("Target.attachTo")) {
        m_sessions.try_emplace(cdp::readJson(reply.result)["sessionId"].str(),
                               Session{parent->second.client, {}, session});
    } else if (parent != m_sessions.end() && method == "Page.captureScreenshot") {
        m_parts.view.keep("agent", 0, parent->second.target, cdp::readJson(reply.result)["data"].str());
    }
}

bool Port::take(cdp::Envelope& event) {
    const auto found = m_sessions.find(event.session);
    const ClientPtr client = found != m_sessions.end() ? found->second.client.lock() : nullptr;
    if (!client) {
        return false;
    }
    std::string ended;
    if (event.method == "Target.attachedToTarget") {
        const Json params = cdp::readJson(event.params);
        m_sessions[params["sessionId"].str()] = {client, params["targetInfo"]["targetId"].str(),
                                                 event.session};
    } else if (event.method == "Target.detachedFromTarget") {
        ended = cdp::readJson(event.params)["sessionId"].str();
    } else if (event.method == "Page.downloadProgress" && m_parts.downloads.holds(event)) {
        return true;
    }
    send(*client, std::move(event));
    forget(ended);
    return true;
}

void Port::announce(const cdp::Envelope& event) {
    for (const auto& [id, session] : m_sessions) {
        const ClientPtr client = session.client.lock();
        if (client && (event.session.empty() ? session.hearsDownloads : event.session == id)) {
            send(*client, {.method = event.method, .session = id, .params = event.params});
        }
    }
}

void Port::forget(const std::string& session) {
    if (m_sessions.erase(session) == 0) {
        return;
    }
    m_parts.browser.abandon(session);
    std::vector<std::string> children;
    for (const auto& [id, each] : m_sessions) {
        if (each.parent == session) {
            children.push_back(id);
        }
    }
    for (const std::string& child : children) {
        forget(child);
    }
}

void Port::send(Client& client, cdp::Envelope message) {
    if (message.session == client.session) {
        message.session.clear();
    }
    if (client.stage == Client::Stage::Talking) {
        client.wire.send(http::frameOf({http::Opcode::Text, message.text()}, http::Side::Server));
    }
}

} // namespace nodgate::browser
