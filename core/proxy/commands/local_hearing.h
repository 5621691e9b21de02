#pragma once

#include "core/proxy/hearing.h"

namespace nodgate::proxy {

/// Something that the agent is about to do inside its run.
struct LocalAction {
    Action action;   ///< A CommandLine, a ProgramStart, a FileEdit, or McpMessages with one tool call.
    std::string via; ///< "hook" or "exec".
    std::string cwd; ///< As the agent sees it; empty where unknown.
    Lineage lineage; ///< Of the process that starts a program.
    /// Where set, `commands.default` does not apply, and this stands in its place on the receipt.
    std::string sparedAs;
};

/// Decides a local action and puts it to the daemon, which stores its receipt and answers an ask.
/// It is decided again where the policy changes meanwhile. Dropping the hearing withdraws it.
class LocalHearing final : public DaemonLink::Waiter {
public:
    /// Comes once, from the loop, and may drop the hearing. The action may go ahead unless the ruling
    /// has a `refusal`, whose `advice` is the user's note.
    using OnRuling = std::function<void(Ruling)>;

    LocalHearing(Services& services, LocalAction local, OnRuling onRuling);
    LocalHearing(const LocalHearing&) = delete;
    LocalHearing& operator=(const LocalHearing&) = delete;
    ~LocalHearing() override;

private:
    void decide();
    void findOutlets();
    void submit();
    void clear(const Json& verdict);
    void onVerdict(const Json& verdict) override;
    void onPolicy() override;

    Services& m_services;
    LocalAction m_local;
    Attempt m_attempt;
    policy::Decision m_decision;
    std::string m_covered;                      ///< The name of the clearance that lets it through.
    std::vector<std::vector<Outlet>> m_outlets; ///< For each command that asks.
    HelperLink::Inquiry m_inquiry;
    std::uint64_t m_generation = 0; ///< Of the policy that decided.
    std::string m_summary;
    OnRuling m_onRuling;
    std::int64_t m_id = 0;
};

/// "nodgate denied this (RULE): REASON", and the user's note, for an agent to read.
std::string refusalText(const Failure& refusal);

} // namespace nodgate::proxy
