#pragma once

#include "app/loop/loop.h"
#include "core/base/fd.h"

#include <chrono>
#include <map>
#include <mutex>
#include <optional>
#include <unordered_map>
#include <vector>

namespace nodgate::loop {

using Deadlines = std::multimap<std::chrono::steady_clock::time_point, std::shared_ptr<Slot>>;

/// A watch or a timer, as the poller knows it. It outlives its owner where that goes during the callback.
struct Slot {
    Callback callback;
    int fd = -1;
    std::uint32_t events = 0;
    bool enabled = false; ///< For a timer: it runs, or is due in this turn.
    bool soon = false;
    std::optional<Deadlines::iterator> deadline;
};

/// The loop itself, on epoll: a turn costs as much as what is ready, however many runs lie idle.
/// Qt's own loop hands every descriptor to the kernel in each turn.
class Poller {
public:
    static Poller& instance();

    void setEnabled(const std::shared_ptr<Slot>& watch, bool enabled);
    void callSoon(const std::shared_ptr<Slot>& watch);
    void start(const std::shared_ptr<Slot>& timer, std::chrono::milliseconds delay);
    void stop(Slot& timer);
    void post(Callback callback);
    void turn();

private:
    struct Descriptor {
        std::vector<std::shared_ptr<Slot>> watches; ///< Those that are enabled.
        std::uint32_t events = 0;                   ///< What the kernel has been asked for.
    };

    Poller();

    int patienceMs() const;
    void callPosted();
    void callDue();

    Fd m_epoll;
    Fd m_bell;
    std::unordered_map<int, Descriptor> m_descriptors;
    std::vector<std::shared_ptr<Slot>> m_soon;
    Deadlines m_deadlines;
    std::mutex m_mutex;
    std::vector<Callback> m_posted;
};

/// Logs what `callback` throws.
void callGuarded(const Callback& callback);

} // namespace nodgate::loop
