#include "core/tls/interceptor.h"

#include <algorithm>

namespace nodgate::tls {

std::unique_ptr<Session> Interceptor::accept(const std::string& host) {
    auto leaf = m_leaves.find(host);
    if (leaf == m_leaves.end()) {
        if (m_leaves.size() >= cachedHosts) {
            m_leaves.erase(std::ranges::min_element(m_leaves, {},
                                                    [](const auto& entry) { return entry.second.lastUse; }));
        }
        leaf = m_leaves.emplace(host, Leaf{m_authority.serverContext({host}), 0}).first;
        Session::insistOnName(leaf->second.context.get());
    }
    leaf->second.lastUse = ++m_uses;
    return Session::accept(leaf->second.context.get(), host);
}

} // namespace nodgate::tls
