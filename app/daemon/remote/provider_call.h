#pragma once

#include "app/daemon/remote/lease.h"

namespace nodgate::server {

/// One call of a provider's verb: docs/providers.md. Destroying it kills the provider.
class ProviderCall {
public:
    /// `status` is the provider's. `failure` has its words where that is not 0. It may destroy the call.
    using Done = std::function<void(const Failure& failure, int status, const std::string& output)>;

    struct Request {
        std::vector<std::string> words; ///< The verb, and what follows the run's name.
        int input = -1;
        int output = -1; ///< By default it is collected.
        int seconds = 0; ///< 0 for no limit.
    };

    ProviderCall(const Lease& lease, runtime::Environment environment, Request request, Done done);
    ~ProviderCall();

private:
    void finish();

    std::string m_what;
    Done m_done;
    bool m_late = false;
    runtime::ErrorCapture m_output;
    runtime::ErrorCapture m_errors;
    std::optional<runtime::Child> m_child;
    std::optional<loop::Watch> m_ended;
    loop::Timer m_deadline;
};

} // namespace nodgate::server
