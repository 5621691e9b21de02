#pragma once

#include "app/loop/loop.h"

#include <deque>

namespace nodgate::loop {

/// Runs asynchronous tasks one after another. A task keeps copies of its Turn in its callbacks, and
/// the next task starts once the last copy has gone, so no failure can leave the queue stuck.
class Turns {
public:
    using Turn = std::shared_ptr<void>;

    void take(std::function<void(const Turn&)> task);

private:
    void next();

    std::deque<std::function<void(const Turn&)>> m_waiting;
    bool m_busy = false;
    Lifetime m_lifetime;
};

} // namespace nodgate::loop
