#include "app/mcp/relay.h"

#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/inspect/redact.h"

#include <algorithm>
#include <array>

namespace nodgate::wrap {
namespace {

constexpr std::size_t shownBytes = 65536;
constexpr std::size_t mostBufferedBytes = 4 * mcp::maxMessageBytes;
constexpr std::size_t mostWaitingMessages = 1024;
constexpr int parseErrorCode = -32700;
constexpr int refusedCode = -32003;

std::string errorLine(const Json& id, int code, const std::string& message, const Json& data) {
    const Json error = Json::object({{"code", code}, {"message", message}, {"data", data}});
    return Json::object({{"jsonrpc", "2.0"}, {"id", id}, {"error", error}}).dump();
}

/// Names come from the agent or the server, so one that holds a secret is left out.
std::string nameOf(const mcp::Message& message) {
    const std::string name = elided(trimmed(message.method() + " " + message.name()), 200);
    if (message.isResponse()) {
        return message.kind == mcp::Message::Kind::ToolList ? "its list of tools" : "a reply";
    }
    return inspect::scanText(name, "name").empty() ? name : "a message whose name holds a secret";
}

} // namespace

Relay::Relay(rpc::Channel& daemon, const Json& settings, Fd client, Fd server)
    : m_daemon(daemon), m_name(settings["server"].str()), m_pinKey(settings["pin_key"].str()),
      m_client(std::move(client)), m_server(std::move(server)) {
    for (const Json& secret : settings["secrets"].items()) {
        m_known.addSecret(secret["env"].str(), secret["value"].str());
    }
    for (const Json& canary : settings["canaries"].items()) {
        m_known.addCanary(canary["name"].str(), canary["value"].str());
    }
    if (settings["pins"].has(m_pinKey)) {
        m_keptPins = mcp::Pins::fromJson(settings["pins"][m_pinKey]);
    }
    m_session = m_memory.sessions[m_name] =
        std::make_shared<mcp::Session>(m_keptPins, inspect::Options{.known = &m_known});
    obey(settings);
}

bool Relay::hasRoom() const {
    std::size_t bytes = m_client.backlog() + m_server.backlog();
    for (const auto& entry : m_waiting) {
        bytes += entry.second.text.size();
    }
    return m_waiting.size() < mostWaitingMessages && bytes < mostBufferedBytes;
}

void Relay::run() {
    for (;;) {
        while (const auto message = m_daemon.buffered()) {
            handleDaemon(message->head);
        }
        take(m_client, true);
        take(m_server, false);
        const auto waitsFrom = [this](bool client) {
            return std::ranges::any_of(
                m_waiting, [client](const auto& entry) { return entry.second.fromClient == client; });
        };
        if (m_client.exhausted() && !waitsFrom(true)) {
            m_server.finishWriting();
        }
        if (m_server.exhausted() && !waitsFrom(false) && m_client.backlog() == 0) {
            return;
        }
        std::array<pollfd, 3> watched{
            {{m_daemon.fd(), POLLIN, 0}, m_client.watch(hasRoom()), m_server.watch(hasRoom())}};
        ::poll(watched.data(), watched.size(), -1);
        if (watched[0].revents != 0 && !m_daemon.fill()) {
            return;
        }
        m_client.exchange(watched[1]);
        m_server.exchange(watched[2]);
    }
}

void Relay::take(Peer& from, bool fromClient) {
    while (auto line = from.nextLine()) {
        // A reader that also ends lines at CR would find messages in this one that were never judged.
        std::ranges::replace(line->text, '\r', ' ');
        Parcel parcel{
            .fromClient = fromClient,
            .text = std::string(trimmed(
                std::string_view(line->text).substr(line->text.starts_with("\xEF\xBB\xBF") ? 3 : 0)))};
        if (parcel.text.empty() && !line->tooLong) {
            continue;
        }
        parcel.messages = mcp::parseMessages(parcel.text);
        const auto unreadable =
            std::ranges::find(parcel.messages, mcp::Message::Kind::Unreadable, &mcp::Message::kind);
        if (unreadable != parcel.messages.end()) {
            reject(fromClient, line->tooLong ? "it is longer than the limit of 64 MiB" : unreadable->problem);
            continue;
        }
        judge(parcel);
        if (fromClient || parcel.decision.verdict != Verdict::Allow) {
            propose(std::move(parcel));
            continue;
        }
        if (!parcel.decision.findings.empty()) {
            m_daemon.send(report(parcel, "finding"));
        }
        forward(parcel);
    }
}

void Relay::reject(bool fromClient, const std::string& problem) {
    const std::string reason = std::string("A line from the ") + (fromClient ? "client" : "server") +
                               " was not passed on: " + problem;
    m_daemon.send(Json::object({{"type", "rejected"}, {"rule", "unparsed"}, {"reason", reason}}));
    if (fromClient) {
        m_client.send(errorLine({}, parseErrorCode, reason, Json::object({{"rule", "unparsed"}})));
    }
}

void Relay::judge(Parcel& parcel) {
    McpMessages action{.server = m_name,
                       .sender =
                           parcel.fromClient ? McpMessages::Sender::Client : McpMessages::Sender::Server};
    for (const mcp::Message& message : parcel.messages) {
        action.messages.push_back(message.json);
    }
    parcel.decision = policy::decide(m_policy, {&m_known, &m_memory, m_narrowed}, action);
    const bool drifted = std::ranges::count(parcel.decision.findings, "definition-drift", &Finding::id) > 0;
    parcel.drifts = drifted ? m_session->drifts() : std::vector<mcp::Drift>();
    keepPins();
}

Json Relay::report(const Parcel& parcel, std::string_view type) const {
    std::vector<std::string> names;
    Json operations = Json::array();
    for (const mcp::Message& message : parcel.messages) {
        names.push_back(nameOf(message));
        if (message.kind == mcp::Message::Kind::ToolCall && names.back().ends_with(message.name())) {
            operations.push(Json::object({{"kind", "tool"}, {"server", m_name}, {"name", message.name()}}));
        } else if (message.kind == mcp::Message::Kind::ToolCall) {
            operations.push(Json::object({{"kind", "tool"}, {"opaque", true}}));
        }
    }
    Json findings = Json::array();
    for (const Finding& finding : parcel.decision.findings) {
        findings.push(finding.toJson());
    }
    return Json::object(
        {{"type", type},
         {"kind", "mcp"},
         {"summary", (parcel.fromClient ? "To " : "From ") + m_name + ": " + join(names, ", ")},
         {"host", m_name},
         {"verdict", verdictName(parcel.decision.verdict)},
         {"rule", parcel.decision.rule},
         {"also_asking", Json::strings(parcel.decision.alsoAsking)},
         {"reason", parcel.decision.reason},
         {"findings", findings},
         {"operations", operations},
         {"digest", sha256Hex(parcel.text)}});
}

void Relay::propose(Parcel parcel) {
    std::string shown;
    for (const mcp::Drift& drift : parcel.drifts) {
        shown += "The definition of " + drift.tool + " has changed:\n" + drift.diff + "\n";
    }
    // A list's diff says all there is to decide; a call must be seen as well.
    shown += parcel.fromClient || shown.empty() ? parcel.text : "";
    if (parcel.decision.verdict == Verdict::Ask && !parcel.decision.findings.empty()) {
        inspect::redactText(shown, "message", &m_known);
    }
    Json request = report(parcel, "request").set("id", ++m_lastId).set("body_size", shown.size());
    // Only a single call has one reply that can be its result.
    if (!parcel.fromClient || parcel.messages.size() != 1 || !parcel.messages.front().wantsResponse()) {
        request.set("parent", 0);
    }
    m_daemon.send(request, parcel.decision.verdict == Verdict::Ask
                               ? std::string_view(shown).substr(0, shownBytes)
                               : "");
    m_waiting.emplace(m_lastId, std::move(parcel));
}

void Relay::handleDaemon(const Json& message) {
    if (message["type"].str() == "verdict") {
        conclude(message);
        return;
    }
    obey(message);
    for (auto& [id, parcel] : std::exchange(m_waiting, {})) {
        const policy::Decision before = parcel.decision;
        judge(parcel);
        if (parcel.decision.verdict == before.verdict && parcel.decision.rule == before.rule) {
            m_waiting.emplace(id, std::move(parcel));
        } else {
            m_daemon.send(Json::object({{"type", "cancel"}, {"id", id}, {"reason", "the policy changed"}}));
            propose(std::move(parcel));
        }
    }
    m_daemon.send(Json::object({{"type", "applied"}}));
}

void Relay::obey(const Json& settings) {
    m_policy = policy::fromJson(settings["policy"]);
    m_narrowed = settings["narrowed"].boolean();
}

void Relay::conclude(const Json& verdict) {
    const auto entry = m_waiting.extract(verdict["id"].integer());
    if (!entry) {
        return;
    }
    const Parcel& parcel = entry.mapped();
    const bool audited = verdict["audit"].boolean();
    if (!verdict["allow"].boolean() || (parcel.decision.verdict == Verdict::Deny && !audited)) {
        refuse(parcel, verdict);
        return;
    }
    for (const mcp::Drift& drift : parcel.drifts) {
        if (!audited && parcel.decision.verdict == Verdict::Ask && m_session->accept(drift.digest)) {
            keepPins();
        }
    }
    if (parcel.fromClient && parcel.messages.size() == 1 && parcel.messages.front().wantsResponse()) {
        m_calls[parcel.messages.front().id().dump()] = entry.key();
    }
    forward(parcel);
}

void Relay::forward(const Parcel& parcel) {
    (parcel.fromClient ? m_server : m_client).send(parcel.text);
    for (const mcp::Message& message : parcel.messages) {
        if (!parcel.fromClient && message.isResponse()) {
            closeCall(message, parcel.text.size(), {});
        }
    }
}

/// Whoever waits for an answer gets an error in its place, so that nothing hangs.
void Relay::refuse(const Parcel& parcel, const Json& verdict) {
    const std::string& rule = verdict["rule"].str();
    const std::string& note = verdict["note"].str();
    const std::string text = "nodgate refused this (" + rule + "): " + verdict["reason"].str() +
                             (note.empty() ? "" : " Note: " + note);
    Peer& sender = parcel.fromClient ? m_client : m_server;
    Peer& receiver = parcel.fromClient ? m_server : m_client;
    for (const mcp::Message& message : parcel.messages) {
        if (message.wantsResponse() || message.isResponse()) {
            (message.isResponse() ? receiver : sender)
                .send(errorLine(message.id(), refusedCode, text, Json::object({{"rule", rule}})));
        }
        if (!parcel.fromClient && message.isResponse()) {
            closeCall(message, 0, rule);
        }
    }
}

void Relay::closeCall(const mcp::Message& response, std::size_t bytes, const std::string& rule) {
    if (const auto call = m_calls.extract(response.id().dump())) {
        const bool failed =
            response.kind == mcp::Message::Kind::Error || response.result()["isError"].boolean();
        const char* const error = !rule.empty() ? "the reply was withheld"
                                  : failed      ? "the server reported an error"
                                                : "";
        m_daemon.send(Json::object(
            {{"type", "result"}, {"id", call.mapped()}, {"bytes", bytes}, {"error", error}, {"rule", rule}}));
    }
}

void Relay::keepPins() {
    if (m_session->pins() != m_keptPins) {
        m_keptPins = m_session->pins();
        m_daemon.send(Json::object({{"type", "pins"}, {"server", m_pinKey}, {"pins", m_keptPins.toJson()}}));
    }
}

} // namespace nodgate::wrap
