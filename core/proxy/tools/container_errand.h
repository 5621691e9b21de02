#pragma once

#include "core/gateway/container.h"
#include "core/proxy/tools/errand.h"

namespace nodgate::proxy {

/// One call of the container gateway: it looks the container up, is heard, acts, and masks what comes of it.
class ContainerErrand final : public Errand {
public:
    static constexpr std::int64_t mostLogLines = 10'000;
    static constexpr std::int64_t longestCommandSeconds = 600;

    ContainerErrand(Services& services, Order order, ContainerCall::Kind kind);
    ContainerErrand(const ContainerErrand&) = delete;
    ContainerErrand& operator=(const ContainerErrand&) = delete;
    ~ContainerErrand() override;

private:
    using Next = std::function<void()>;

    void work() override;
    /// Has the daemon start the engine. `onOutcome` also gets the answer where that failed.
    void visit(const char* step, Json members, const PostOffice::OnAnswer& onOutcome);
    /// Why a visit gave no answer, as a sentence; empty where it gave one.
    std::string faultOf(const Json& outcome) const;
    void requireAnswer(const Json& outcome) const;

    /// Learns all that the decision depends on.
    void examine(const Next& next);
    void recognise(const Json& outcome);
    void traceLinks(std::set<std::string> traced, int round, const Next& next);
    bool isListed(const std::string& name) const;
    policy::Decision decision() const;
    rpc::Message describe() const;
    void plead();

    void act(const Json& verdict);
    void list(const Json& listing);
    void deliver(const Json& result, const std::string& text, bool failed = false);
    gateway::Mask runMask() const { return {m_services.masker, m_services.judge.known()}; }

    ContainerCall m_call;
    std::optional<gateway::Container> m_container;
    gateway::Mask m_mask = runMask();
    std::string m_visit; ///< Names the engine's start that is under way.
};

} // namespace nodgate::proxy
