#include "core/proxy/pool.h"

namespace nodgate::proxy {
namespace {

constexpr std::size_t maxIdle = 256;
constexpr auto idleTime = std::chrono::seconds(60);
/// Under the five seconds after which many servers close an idle connection.
constexpr auto freshTime = std::chrono::seconds(4);

bool isReusable(const Stream& stream) {
    return stream.input().empty() && stream.flushed() && stream.end() == Stream::End::NotYet &&
           !stream.lost();
}

} // namespace

std::optional<Upstream> Pool::take(const Destination& destination, bool idempotent) {
    const auto idle = std::find_if(m_idle.rbegin(), m_idle.rend(),
                                   [&](const Idle& entry) { return entry.destination == destination; });
    if (idle == m_idle.rend() || (!idempotent && Clock::now() - idle->since > freshTime)) {
        return std::nullopt;
    }
    Upstream upstream = std::move(idle->upstream);
    m_idle.erase(std::next(idle).base());
    return upstream;
}

void Pool::keep(Destination destination, Upstream upstream) {
    if (!isReusable(*upstream.stream)) {
        return;
    }
    if (m_idle.size() == maxIdle) {
        m_idle.pop_front();
    }
    upstream.stream->watch(weak_from_this());
    m_idle.push_back({std::move(destination), std::move(upstream), Clock::now()});
    sweepLater();
}

void Pool::onStreamChange() {
    const auto oldest = Clock::now() - idleTime;
    std::erase_if(
        m_idle, [&](const Idle& idle) { return idle.since <= oldest || !isReusable(*idle.upstream.stream); });
}

void Pool::sweepLater() {
    if (m_idle.empty() || std::exchange(m_sweepDue, true)) {
        return;
    }
    m_timer.expires_at(m_idle.front().since + idleTime);
    m_timer.async_wait([this](WaitError error) {
        if (!error) {
            m_sweepDue = false;
            onStreamChange();
            sweepLater();
        }
    });
}

} // namespace nodgate::proxy
