#pragma once

#include <cstdint>
#include <exception>
#include <functional>
#include <memory>
#include <string_view>

/// An event loop of plain callbacks. Each callback ends with its object, and one that throws is
/// logged: a fault in one run must not take the daemon and every other run with it.
namespace nodgate::loop {

using Callback = std::function<void()>;
struct Slot;

/// Calls `start`, and runs until quit(). What `start` returns lives that long.
int run(const std::function<std::shared_ptr<void>()>& start);
void quit();
/// For a program that does not call run(): waits until something is due, and does it.
void turn();

/// Runs `callback` on the loop's thread, later. Any thread may call this.
void post(Callback callback);
/// Runs `work` on another thread, and then what it returns on the loop's.
void inBackground(std::function<Callback()> work);
void log(std::string_view text);

/// Calls back while a socket, pipe or the like is ready; a file on disk is refused.
/// It must go before the descriptor is closed.
class Watch {
public:
    enum class Until { Readable, Writable };

    Watch(int fd, Until until, Callback ready, bool enabled = true);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch();

    void setEnabled(bool enabled);
    /// Unless it is enabled, calls back once at the end of this turn, whether or not the descriptor is ready.
    void callSoon();

private:
    std::shared_ptr<Slot> m_slot;
};

/// Calls back once after each start.
class Timer {
public:
    explicit Timer(Callback due);
    Timer(const Timer&) = delete;
    Timer& operator=(const Timer&) = delete;
    ~Timer();

    void start(std::int64_t ms);
    /// Leaves a running timer alone, which batches what would otherwise come too often.
    void startUnlessRunning(std::int64_t ms);
    void stop();

private:
    std::shared_ptr<Slot> m_slot;
};

/// Makes callbacks that do nothing once their owner, which holds this as a member, has gone.
class Lifetime {
public:
    template <typename Function>
    auto bind(Function function) const {
        return [alive = std::weak_ptr(m_token), function = std::move(function)](auto&&... arguments) {
            if (!alive.expired()) {
                function(std::forward<decltype(arguments)>(arguments)...);
            }
        };
    }

    std::weak_ptr<const char> token() const { return m_token; }

private:
    std::shared_ptr<const char> m_token = std::make_shared<const char>();
};

} // namespace nodgate::loop
