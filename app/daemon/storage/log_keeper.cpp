#include "app/daemon/storage/log_keeper.h"

#include "core/base/error.h"

#include <fcntl.h>
#include <sys/inotify.h>
#include <unistd.h>

#include <array>

namespace nodgate::server {

LogKeeper::LogKeeper(fs::path log)
    : m_log(std::move(log)), m_changes(::inotify_init1(IN_NONBLOCK | IN_CLOEXEC)) {
    if (!m_changes || ::inotify_add_watch(m_changes.get(), m_log.c_str(), IN_MODIFY) < 0) {
        loop::log(describe(systemError("cannot watch this log, so it is cut only when a daemon starts")));
        return;
    }
    m_changed.emplace(m_changes.get(), loop::Watch::Until::Readable, [this] {
        m_changed->setEnabled(false);
        m_due.start(200);
    });
}

/// The writers share one open file, so it is emptied and not renamed.
void LogKeeper::trim() {
    constexpr off_t largest = 1 << 20;
    for (std::array<char, 4096> events{}; ::read(m_changes.get(), events.data(), events.size()) > 0;) {
    }
    m_changed->setEnabled(true);
    const Fd file(::open(m_log.c_str(), O_RDWR | O_CLOEXEC));
    const off_t size = file ? ::lseek(file.get(), 0, SEEK_END) : 0;
    if (size <= largest) {
        return;
    }
    std::string last(largest, '\0');
    const ssize_t count = ::pread(file.get(), last.data(), last.size(), size - largest);
    if (::ftruncate(file.get(), 0) == 0 && count > 0) {
        writeFile(m_log.string() + ".1", std::string_view(last).substr(0, static_cast<std::size_t>(count)));
    }
}

} // namespace nodgate::server
