#pragma once

#include "core/proxy/commands/local_hearing.h"

namespace nodgate::proxy {

/// One call of one of nodgate's own tools. Dropping it withdraws whatever it waits for.
class Errand : public DaemonLink::Waiter, public std::enable_shared_from_this<Errand> {
public:
    struct Order {
        Json id;
        std::string tool;
        Json arguments;
        /// Gets the line that answers the call, once. It may drop the errand.
        std::function<void(const std::string& line)> reply;
    };

    Errand(Services& services, Order order) : m_services(services), m_order(std::move(order)) {}
    Errand(const Errand&) = delete;
    Errand& operator=(const Errand&) = delete;
    ~Errand() override;

    /// Applies the policy's tool rules, and then does the work.
    void start();

protected:
    using OnVerdict = std::function<void(const Json& verdict)>;

    /// This and each callback below may throw an Error, which fails the call.
    virtual void work() = 0;
    const Json& argument(std::string_view name) const { return m_order.arguments[name]; }
    void finish(const Json& result, bool failed = false);

    /// Makes a step that is left out once the call has ended.
    template <typename Step>
    auto then(Step step) {
        return [this, weak = weak_from_this(), step = std::move(step)](const auto&... given) {
            if (const auto self = weak.lock(); self && m_order.reply) {
                attempt([&] { step(given...); });
            }
        };
    }

    void ask(std::string_view job, Json members, const PostOffice::OnAnswer& onAnswer);
    void withAccount(const std::function<void()>& next);
    /// Puts the request that `describe` makes to the daemon, and again where a new policy changes it.
    /// A verdict that does not allow has the `refusal` in words.
    void hear(std::function<rpc::Message()> describe, OnVerdict onVerdict);

    Services& m_services;

private:
    void attempt(const std::function<void()>& step);
    void answer(const std::string& line);
    void submit(rpc::Message request);
    void onVerdict(const Json& verdict) override;
    void onPolicy() override;

    Order m_order;
    std::optional<LocalHearing> m_toolHearing;
    std::function<rpc::Message()> m_describe;
    OnVerdict m_onVerdict;
    Json m_submitted;
    std::int64_t m_request = 0;
};

} // namespace nodgate::proxy
