#include "app/loop/poller.h"

#include "core/base/error.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>

#include <algorithm>
#include <array>
#include <climits>
#include <span>
#include <utility>

namespace nodgate::loop {

using std::chrono::steady_clock;

void callGuarded(const Callback& callback) {
    try {
        callback();
    } catch (const std::exception& error) {
        log(describe(error));
    }
}

Poller& Poller::instance() {
    // Never destroyed, since threads may post until the process has ended.
    static auto* const poller = new Poller;
    return *poller;
}

Poller::Poller() : m_epoll(::epoll_create1(EPOLL_CLOEXEC)), m_bell(::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)) {
    // Each write is an edge, so the bell need not be read.
    epoll_event wanted{.events = EPOLLIN | EPOLLET, .data = {.fd = m_bell.get()}};
    if (!m_epoll || !m_bell || ::epoll_ctl(m_epoll.get(), EPOLL_CTL_ADD, m_bell.get(), &wanted) != 0) {
        throw systemError("cannot make an event loop");
    }
}

void Poller::setEnabled(const std::shared_ptr<Slot>& watch, bool enabled) {
    if (watch->enabled == enabled) {
        return;
    }
    Descriptor& descriptor = m_descriptors[watch->fd];
    epoll_event wanted{.events = enabled ? watch->events : 0, .data = {.fd = watch->fd}};
    for (const auto& other : descriptor.watches) {
        wanted.events |= other != watch ? other->events : 0;
    }
    // The kernel reports a hang-up unasked, so a descriptor that nobody watches must leave it.
    const int change = wanted.events == 0 ? EPOLL_CTL_DEL : EPOLL_CTL_MOD;
    if (::epoll_ctl(m_epoll.get(), descriptor.events == 0 ? EPOLL_CTL_ADD : change, watch->fd, &wanted) !=
            0 &&
        enabled) {
        throw systemError("cannot watch a descriptor");
    }
    descriptor.events = wanted.events;
    watch->enabled = enabled;
    if (enabled) {
        descriptor.watches.push_back(watch);
    } else {
        std::erase(descriptor.watches, watch);
    }
}

void Poller::callSoon(const std::shared_ptr<Slot>& watch) {
    if (!std::exchange(watch->soon, true)) {
        m_soon.push_back(watch);
    }
}

void Poller::start(const std::shared_ptr<Slot>& timer, std::chrono::milliseconds delay) {
    stop(*timer);
    timer->enabled = true;
    timer->deadline = m_deadlines.emplace(steady_clock::now() + delay, timer);
}

void Poller::stop(Slot& timer) {
    timer.enabled = false;
    if (const auto deadline = std::exchange(timer.deadline, std::nullopt)) {
        m_deadlines.erase(*deadline);
    }
}

void Poller::post(Callback callback) {
    std::unique_lock lock(m_mutex);
    m_posted.push_back(std::move(callback));
    if (m_posted.size() == 1) {
        lock.unlock();
        ::eventfd_write(m_bell.get(), 1);
    }
}

int Poller::patienceMs() const {
    if (!m_soon.empty()) {
        return 0;
    }
    if (m_deadlines.empty()) {
        return -1;
    }
    const auto left = m_deadlines.begin()->first - steady_clock::now();
    return static_cast<int>(
        std::clamp<std::int64_t>(std::chrono::ceil<std::chrono::milliseconds>(left).count(), 0, INT_MAX));
}

void Poller::turn() {
    std::array<epoll_event, 64> events; // Filled by epoll_wait().
    const int count = ::epoll_wait(m_epoll.get(), events.data(), events.size(), patienceMs());
    // Found before any is called: a callback may close a descriptor, and open another with its number.
    std::vector<std::shared_ptr<Slot>> ready;
    bool rung = false;
    for (const epoll_event& event : std::span(events).first(std::max(count, 0))) {
        const int fd = event.data.fd;
        rung = rung || fd == m_bell.get();
        for (const auto& watch : m_descriptors[fd].watches) {
            if ((event.events & (watch->events | EPOLLHUP | EPOLLERR)) != 0) {
                ready.push_back(watch);
            }
        }
    }
    if (rung) {
        callPosted();
    }
    for (const auto& watch : ready) {
        if (watch->enabled) {
            callGuarded(watch->callback);
        }
    }
    callDue();
    for (const auto& watch : std::exchange(m_soon, {})) {
        if (std::exchange(watch->soon, false)) {
            callGuarded(watch->callback);
        }
    }
}

void Poller::callPosted() {
    std::unique_lock lock(m_mutex);
    std::vector<Callback> posted = std::exchange(m_posted, {});
    lock.unlock();
    for (Callback& callback : posted) {
        callGuarded(std::exchange(callback, {})); // What it holds goes before the next is called.
    }
}

/// A timer that starts during this waits for the next turn, even with no delay.
void Poller::callDue() {
    std::vector<std::shared_ptr<Slot>> due;
    const auto now = steady_clock::now();
    while (!m_deadlines.empty() && m_deadlines.begin()->first <= now) {
        due.push_back(std::move(m_deadlines.extract(m_deadlines.begin()).mapped()));
        due.back()->deadline.reset();
    }
    for (const auto& timer : due) {
        if (!timer->deadline && std::exchange(timer->enabled, false)) {
            callGuarded(timer->callback);
        }
    }
}

} // namespace nodgate::loop
