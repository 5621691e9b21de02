#pragma once

#include "app/loop/worker.h"

namespace nodgate::server {

/// Keeps one git worker loaded ahead of its job, since loading takes longer than a small job does. A
/// worker still does one job, and knows nothing until that comes.
class SpareGit {
public:
    /// The caller sets its handlers. The next spare starts in a later turn of the loop.
    std::unique_ptr<loop::Worker> take();
    /// Leaves the processor to a run's start for a moment, or until refill().
    void postponeRefill();
    void refill();

private:
    std::unique_ptr<loop::Worker> start();

    std::unique_ptr<loop::Worker> m_spare;
    loop::Timer m_refill{[this] { m_spare = start(); }};
};

} // namespace nodgate::server
