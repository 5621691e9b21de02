#pragma once

#include <cstdint>
#include <functional>

namespace nodgate::server {

/// Notices that the machine's clock has been set. It has no timer: whoever is about to make, show or
/// compare a deadline looks first.
class ClockWatch {
public:
    /// `stepped` gets the milliseconds that the clock has jumped ahead, or below 0 back.
    explicit ClockWatch(std::function<void(std::int64_t)> stepped);

    /// nowMs(), once any step has been dealt with.
    std::int64_t look();

private:
    std::function<void(std::int64_t)> m_stepped;
    std::int64_t m_bootMs; ///< When the machine started, by the clock as it last was.
};

} // namespace nodgate::server
