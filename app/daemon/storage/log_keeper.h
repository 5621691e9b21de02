#pragma once

#include "app/loop/loop.h"
#include "core/base/fd.h"
#include "core/base/files.h"

#include <optional>

namespace nodgate::server {

/// Keeps the log, which the daemon and its workers append to, from growing without end.
class LogKeeper {
public:
    explicit LogKeeper(fs::path log);

private:
    void trim();

    fs::path m_log;
    Fd m_changes;
    std::optional<loop::Watch> m_changed;
    loop::Timer m_due{[this] { trim(); }};
};

} // namespace nodgate::server
