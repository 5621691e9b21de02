#include "app/loop/turns.h"

namespace nodgate::loop {

void Turns::take(std::function<void(const Turn&)> task) {
    m_waiting.push_back(std::move(task));
    if (!m_busy) {
        next();
    }
}

void Turns::next() {
    m_busy = !m_waiting.empty();
    if (m_busy) {
        const auto task = std::move(m_waiting.front());
        m_waiting.pop_front();
        task(Turn(nullptr, [goOn = Callback(m_lifetime.bind([this] { next(); }))](void*) { post(goOn); }));
    }
}

} // namespace nodgate::loop
