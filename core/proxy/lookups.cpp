#include "core/proxy/lookups.h"

#include "core/base/error.h"

#include <netdb.h>

namespace nodgate::proxy {

std::vector<IpAddress> resolveWithSystem(const std::string& host) {
    const addrinfo wanted{.ai_socktype = SOCK_STREAM};
    addrinfo* found = nullptr;
    if (const int error = ::getaddrinfo(host.c_str(), nullptr, &wanted, &found); error != 0) {
        throw refused(::gai_strerror(error));
    }
    const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(found, ::freeaddrinfo);
    std::vector<IpAddress> addresses;
    for (const addrinfo* entry = found; entry != nullptr; entry = entry->ai_next) {
        std::array<char, NI_MAXHOST> text{};
        ::getnameinfo(entry->ai_addr, entry->ai_addrlen, text.data(), text.size(), nullptr, 0,
                      NI_NUMERICHOST);
        if (const auto address = IpAddress::parse(text.data())) {
            addresses.push_back(*address);
        }
    }
    return addresses;
}

void Lookups::find(const std::string& host, OnAnswer onAnswer) {
    constexpr std::size_t threadCount = 8;
    auto& waiting = m_waiting[host];
    waiting.push_back(std::move(onAnswer));
    if (waiting.size() > 1) {
        return;
    }
    if (const auto address = IpAddress::parse(host)) {
        deliver(host, {.addresses = {*address}});
        return;
    }
    if (!m_threads) {
        m_threads.emplace(threadCount);
    }
    boost::asio::post(*m_threads, [this, host] { deliver(host, ask(host)); });
}

Lookups::Answer Lookups::ask(const std::string& host) const {
    try {
        return {m_resolver(host), "it has no address"};
    } catch (const std::exception& error) {
        return {.failure = error.what()};
    }
}

void Lookups::deliver(const std::string& host, Answer answer) {
    boost::asio::post(m_loop, [this, host, answer = std::move(answer)] {
        const auto waiting = m_waiting.extract(host);
        for (const OnAnswer& onAnswer : waiting.mapped()) {
            onAnswer(answer);
        }
    });
}

} // namespace nodgate::proxy
