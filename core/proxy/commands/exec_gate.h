#pragma once

#include "core/proxy/commands/local_hearing.h"

namespace nodgate::proxy {

/// Rules on the programs that the helper holds at their start: docs/command-gate.md.
class ExecGate {
public:
    explicit ExecGate(Services& services) : m_services(services) {}

    /// Takes the helper's `watching`, `start` and `ended`.
    void handle(const rpc::Message& message);

private:
    void answer(std::int64_t id, const std::optional<Failure>& refusal);

    Services& m_services;
    std::map<std::int64_t, LocalHearing> m_hearings;
};

} // namespace nodgate::proxy
