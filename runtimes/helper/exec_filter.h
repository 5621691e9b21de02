#pragma once

#include "core/base/fd.h"

#include <sys/types.h>

#include <cstdint>
#include <optional>

namespace nodgate::helper {

/// A thread that waits in execve() or execveat().
struct Notification {
    std::uint64_t id = 0;
    pid_t thread = 0;
    int folder = 0; ///< A descriptor of that thread, or AT_FDCWD.
    std::uint64_t path = 0;
    std::uint64_t arguments = 0;
    int flags = 0;
};

/// Holds every start of a program, by the calling thread and all that descends from it, until it
/// is answered. Once this is gone, those calls fail.
class ExecFilter {
public:
    ExecFilter();

    int fd() const { return m_listener.get(); }
    /// Whether a call, once received, is ended only by its answer or by death. Otherwise a signal
    /// withdraws it, and it comes again under a new id.
    bool ignoresSignals() const { return m_ignoresSignals; }

    /// Nothing where the call has been withdrawn.
    std::optional<Notification> receive() const;
    bool waits(std::uint64_t id) const;
    /// Lets the call go on, or with an `error` fails it. False where it no longer waits.
    bool answer(std::uint64_t id, int error) const;

private:
    Fd m_listener;
    bool m_ignoresSignals = true;
};

} // namespace nodgate::helper
