#pragma once

#include "runtimes/hosted/service.h"

namespace nodgate::hosted {

/// The provider's verbs on a hosted service.
class Adapter : public provider::Provider {
public:
    explicit Adapter(std::unique_ptr<Service> service) : m_service(std::move(service)) {}

    provider::Machine create(const provider::Lease& lease, const provider::Order& order) override;
    int exec(const provider::Lease& lease, const std::vector<std::string>& command, bool pty) override;
    std::string snapshot(const provider::Lease& lease) override;
    void renew(const provider::Lease& lease, std::int64_t seconds) override;
    void destroy(const provider::Lease& lease) override;
    std::vector<provider::Check> check(const std::optional<provider::Target>& target) override;

private:
    std::string obtain(const provider::Lease& lease, const provider::Order& order);
    provider::Machine equip(const std::string& id, const provider::Order& order);
    /// Removes what a failed `create` may have made, and gives the error to throw.
    Error abandon(const provider::Lease& lease, const std::string& id, const Error& cause,
                  std::int64_t seconds);
    void remove(const std::string& id);
    std::string idOf(const provider::Lease& lease);

    std::unique_ptr<Service> m_service;
};

} // namespace nodgate::hosted
