#include "app/daemon/workspaces/spare_git.h"

namespace nodgate::server {

std::unique_ptr<loop::Worker> SpareGit::take() {
    if (m_spare) {
        m_spare->read(); // It may have ended just now.
    }
    m_refill.start(0);
    return m_spare ? std::move(m_spare) : start();
}

void SpareGit::postponeRefill() {
    constexpr int patienceMs = 50;
    if (!m_spare) {
        m_refill.start(patienceMs);
    }
}

void SpareGit::refill() {
    constexpr int gatesLeadMs = 2; // The run waits for its gate, which has just got its settings.
    if (!m_spare) {
        m_refill.start(gatesLeadMs);
    }
}

std::unique_ptr<loop::Worker> SpareGit::start() {
    return std::make_unique<loop::Worker>(
        "nodgate-git", runtime::Environment(),
        loop::Link::Handlers{.message = [](rpc::Message&) {}, .closed = [this] { m_spare.reset(); }});
}

} // namespace nodgate::server
