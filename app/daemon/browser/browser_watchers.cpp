#include "app/daemon/browser/browser_watchers.h"

namespace nodgate::server {

BrowserWatchers::BrowserWatchers(std::function<void(bool)> wanted)
    : m_wanted(std::move(wanted)), m_again([this] { deliver(); }) {}

void BrowserWatchers::add(Connection& client) {
    m_watchers.remove_if([&client](const Watcher& each) { return each.client.lock().get() == &client; });
    m_watchers.push_back({client.weak_from_this()});
    m_wanted(true);
    m_again.start(0); // After the reply.
}

void BrowserWatchers::remove(const Connection& client) {
    m_watchers.remove_if([&client](const Watcher& each) { return each.client.lock().get() == &client; });
    deliver();
}

void BrowserWatchers::show(rpc::Message frame) {
    m_frame = std::move(frame);
    for (Watcher& watcher : m_watchers) {
        watcher.behind = true;
    }
    deliver();
}

void BrowserWatchers::deliver() {
    constexpr std::size_t slowBacklog = 64 << 10;
    constexpr int againMs = 30;
    m_watchers.remove_if([](const Watcher& each) { return each.client.expired(); });
    if (m_watchers.empty()) {
        m_frame = {};
        m_wanted(false);
    }
    for (Watcher& watcher : m_watchers) {
        loop::Link& link = *watcher.client.lock()->link;
        if (!watcher.behind || m_frame.body.empty()) {
            continue;
        }
        watcher.behind = link.backlog() > slowBacklog;
        watcher.behind ? m_again.start(againMs) : link.send(m_frame.head, m_frame.body);
    }
}

} // namespace nodgate::server
