#pragma once

#include "core/proxy/tools/errand.h"

namespace nodgate::proxy {

/// send_message: find the recipient, seal, be heard, and hand the envelope to the relay.
class Sending final : public Errand {
public:
    using Errand::Errand;

private:
    void work() override;
    void sealFor(const Json& found);
};

/// read_messages: for each envelope that waits, open it, be heard, and take it out of the mailbox.
class Reading final : public Errand {
public:
    using Errand::Errand;
    ~Reading() override { leaveMailbox(); }

private:
    void work() override;
    void proceed();
    void examine(const std::string& entry, const std::string& envelope, const std::string& identityKey);
    void settle(const Json& members);
    void leaveMailbox();
    void conclude(bool more);

    Timer m_timer{m_services.loop.get_executor()};
    bool m_waits = false;
    bool m_asleep = false;
    Json::Array m_refused;
};

} // namespace nodgate::proxy
