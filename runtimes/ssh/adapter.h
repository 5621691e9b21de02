#pragma once

#include "runtimes/provider/provider.h"

namespace nodgate::ssh {

/// ssh://[USER@]HOST[:PORT]: a folder in an account that the user can log in to. docs/remote-ssh.md.
class Adapter : public provider::Provider {
public:
    provider::Machine create(const provider::Lease& lease, const provider::Order& order) override;
    int exec(const provider::Lease& lease, const std::vector<std::string>& command, bool pty) override;
    int copyIn(const provider::Lease& lease, const std::string& path, unsigned mode) override;
    void renew(const provider::Lease& lease, std::int64_t seconds) override;
    void destroy(const provider::Lease& lease) override;
    std::vector<provider::Check> check(const std::optional<provider::Target>& target) override;
};

} // namespace nodgate::ssh
