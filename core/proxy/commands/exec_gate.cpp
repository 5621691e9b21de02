#include "core/proxy/commands/exec_gate.h"

#include "core/base/text.h"

namespace nodgate::proxy {

void ExecGate::handle(const rpc::Message& message) {
    const Json& head = message.head;
    const std::int64_t id = head["id"].integer();
    m_services.watchesStarts = true;
    if (head["type"].str() != "start") {
        m_hearings.erase(id);
        return;
    }
    std::vector<std::string> parts = split(message.body, '\0');
    parts.resize(std::max<std::size_t>(parts.size(), 3));
    if (const std::string& fault = head["fault"].str(); !fault.empty()) {
        const Failure failure{403, "commands.unreadable", fault};
        m_services.daemon->reject(failure, parts[0]);
        answer(id, failure);
        return;
    }
    const std::string& origin = head["origin"].str();
    // With hooks, the default has been applied to the agent's tool calls, and the rest is its housekeeping.
    const bool agentsOwn = !origin.empty() || !m_services.hookFormat.isNull();
    LocalAction local{
        .action = ProgramStart{parts[0],
                               parts[1],
                               {std::move_iterator(parts.begin() + 3), std::move_iterator(parts.end())}},
        .via = "exec",
        .cwd = parts[2],
        .lineage = lineageFromJson(head["lineage"]),
        .sparedAs = origin == "setup" ? "commands.setup" : (agentsOwn ? "commands.agent" : "")};
    if (origin == "first" || origin == "interpreter") {
        // The run's `start` or `setup` receipt names it already.
        if (isPlainlyAllowed(m_services.judge.decideByRules({local.action}))) {
            answer(id, std::nullopt);
            return;
        }
    }
    if (origin == "first") {
        m_services.helper->send(Json::object({{"type", "held"}}));
    }
    m_hearings.try_emplace(id, m_services, std::move(local), [this, id](const Ruling& ruling) {
        answer(id, ruling.refusal);
        m_hearings.erase(id);
    });
}

void ExecGate::answer(std::int64_t id, const std::optional<Failure>& refusal) {
    m_services.helper->send(Json::object({{"type", "ruling"},
                                          {"id", id},
                                          {"allow", !refusal},
                                          {"text", refusal ? refusalText(*refusal) : ""}}));
}

} // namespace nodgate::proxy
