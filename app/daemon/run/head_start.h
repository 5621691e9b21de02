#pragma once

#include "app/loop/worker.h"

namespace nodgate::server {

struct Plan;

/// A run's gate and screen, which load while its workspace is made. They know nothing of the run until
/// they are taken, and end with the object where they are not.
class HeadStart {
public:
    /// A worker that cannot start is left out. The run starts its own later, and reports why that fails.
    explicit HeadStart(const Plan& plan);

    /// Each is null where there is none. The caller sets the handlers.
    std::unique_ptr<loop::Worker> takeGate() { return take(m_gate); }
    std::unique_ptr<loop::Worker> takeScreen() { return take(m_screen); }
    /// Leads to the gate's descriptor 4.
    Fd takeHatch() { return std::move(m_hatch); }

private:
    static std::unique_ptr<loop::Worker> take(std::unique_ptr<loop::Worker>& worker);

    std::unique_ptr<loop::Worker> m_gate;
    std::unique_ptr<loop::Worker> m_screen;
    Fd m_hatch;
};

} // namespace nodgate::server
