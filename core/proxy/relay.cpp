#include "core/proxy/relay.h"

namespace nodgate::proxy {

void Relay::onStreamChange() {
    if (m_finished) {
        return;
    }
    try {
        advance();
    } catch (const Failure& failure) {
        finish(failure);
    } catch (const Error& error) {
        finish(Failure{500, "gate.error", error.what(), "Connect again."});
    }
}

void Relay::onPolicy() {
    if (const auto failure = m_finished ? std::nullopt : revoked()) {
        finish(failure);
    }
}

void Relay::spend(const Budgets::Cost& cost) {
    if (auto refusal = m_services.judge.spendMidway(m_subject.realHost, cost)) {
        throw Failure(std::move(*refusal));
    }
    m_result.bytes += cost.received;
}

void Relay::finish(const std::optional<Failure>& failure) {
    m_finished = true;
    takeLeave(failure);
    m_client->close(Stream::Closing::Orderly);
    if (m_upstream.stream) {
        m_upstream.stream->close(Stream::Closing::Orderly);
    }
    if (failure) {
        m_result.error = m_subject.hidingHost(failure->reason);
        m_result.rule = failure->rule;
    }
    if (m_subject.parent != 0) {
        m_result.address = m_upstream.address;
        m_result.ms = std::chrono::duration_cast<std::chrono::milliseconds>(Clock::now() - m_began).count();
        m_services.daemon->report(m_subject.parent, m_result);
    }
}

} // namespace nodgate::proxy
