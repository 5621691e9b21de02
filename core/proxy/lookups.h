#pragma once

#include "core/proxy/loop.h"
#include "core/proxy/settings.h"

#include <boost/asio/thread_pool.hpp>

#include <map>

namespace nodgate::proxy {

/// Runs the resolver off the loop. Requests that want one name at the same time share a lookup.
class Lookups {
public:
    struct Answer {
        std::vector<IpAddress> addresses;
        std::string failure; ///< Why there are none.
    };
    using OnAnswer = std::function<void(const Answer&)>;

    Lookups(Loop& loop, Resolver resolver) : m_loop(loop), m_resolver(std::move(resolver)) {}

    /// Answers later, from the loop. An address needs no resolver.
    void find(const std::string& host, OnAnswer onAnswer);

private:
    Answer ask(const std::string& host) const;
    void deliver(const std::string& host, Answer answer);

    Loop& m_loop;
    Resolver m_resolver;
    std::map<std::string, std::vector<OnAnswer>> m_waiting;
    std::optional<boost::asio::thread_pool> m_threads;
};

} // namespace nodgate::proxy
