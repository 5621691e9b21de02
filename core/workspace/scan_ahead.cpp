#include "core/workspace/scan_ahead.h"

#include <algorithm>

namespace nodgate::workspace {

FolderScan::FolderScan(Folder opened) : folder(std::move(opened)), names(folder.names()) {
    constexpr std::size_t maxStatuses = 4096;
    std::ranges::sort(names);
    statuses.resize(std::min(names.size(), maxStatuses));
    for (std::size_t i = 0; i < statuses.size(); ++i) {
        statuses[i] = folder.status(names[i]);
    }
}

SharedScan scanFolder(const Folder& parent, const std::string& name) {
    std::optional<Folder> folder = parent.open(name);
    return folder ? std::make_shared<FolderScan>(std::move(*folder)) : nullptr;
}

ScanAhead::~ScanAhead() {
    {
        const std::lock_guard lock(m_mutex);
        m_stopping = true;
    }
    m_changed.notify_all();
    for (std::thread& helper : m_helpers) {
        helper.join();
    }
}

ScanAhead::Ticket ScanAhead::request(const SharedScan& parent, const std::string& name) {
    constexpr std::size_t foldersWorthThreads = 16;
    if (++m_requests == foldersWorthThreads) {
        while (m_helpers.size() + 1 < std::min(std::thread::hardware_concurrency(), 4U)) {
            m_helpers.emplace_back([this] { help(); });
        }
    }
    Ticket ticket = std::make_shared<Task>(Task{parent, name});
    {
        const std::lock_guard lock(m_mutex);
        m_pending.push_back(ticket);
    }
    m_changed.notify_one();
    return ticket;
}

SharedScan ScanAhead::collect(const Ticket& ticket) {
    std::unique_lock lock(m_mutex);
    while (!ticket->done) {
        if (m_pending.empty()) {
            m_changed.wait(lock);
        } else {
            runNext(lock);
        }
    }
    return ticket->result;
}

void ScanAhead::help() {
    std::unique_lock lock(m_mutex);
    while (!m_stopping) {
        if (m_pending.empty()) {
            m_changed.wait(lock);
        } else {
            runNext(lock);
        }
    }
}

void ScanAhead::runNext(std::unique_lock<std::mutex>& lock) {
    const Ticket task = std::move(m_pending.front());
    m_pending.pop_front();
    lock.unlock();
    try {
        task->result = scanFolder(task->parent->folder, task->name);
    } catch (const std::exception&) {
        // The walk tries again by itself, and reports what it meets.
    }
    lock.lock();
    task->done = true;
    m_changed.notify_all();
}

} // namespace nodgate::workspace
