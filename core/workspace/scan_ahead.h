#pragma once

#include "core/workspace/folder.h"

#include <condition_variable>
#include <deque>
#include <memory>
#include <thread>

namespace nodgate::workspace {

/// An open folder with its names in order.
struct FolderScan {
    explicit FolderScan(Folder opened);

    Folder folder;
    std::vector<std::string> names;
    /// Of the first names, so that a huge folder takes little memory.
    std::vector<std::optional<FileStatus>> statuses;
};
using SharedScan = std::shared_ptr<const FolderScan>;

/// Null, with the reason in errno, where the folder cannot be opened.
SharedScan scanFolder(const Folder& parent, const std::string& name);

/// Scans folders on other cores before a walk comes to them: half of a walk's time is the kernel's.
class ScanAhead {
public:
    struct Task {
        SharedScan parent;
        std::string name;
        SharedScan result;
        bool done = false;
    };
    using Ticket = std::shared_ptr<Task>;

    ScanAhead() = default;
    ScanAhead(const ScanAhead&) = delete;
    ScanAhead& operator=(const ScanAhead&) = delete;
    ~ScanAhead();

    Ticket request(const SharedScan& parent, const std::string& name);
    /// Scans other folders while it waits. Null where the scan failed.
    SharedScan collect(const Ticket& ticket);

private:
    void help();
    void runNext(std::unique_lock<std::mutex>& lock);

    std::mutex m_mutex;
    std::condition_variable m_changed;
    std::deque<Ticket> m_pending;
    std::size_t m_requests = 0;
    bool m_stopping = false;
    std::vector<std::thread> m_helpers;
};

} // namespace nodgate::workspace
