// Preloaded, it sets one program's clock: ahead by as many seconds as the link $NODGATE_SKEW names.
// As when a machine's clock is set, the monotonic clocks go on undisturbed.

#include <sys/syscall.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <ctime>

// NOLINTNEXTLINE(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) {
    const auto result = static_cast<int>(::syscall(SYS_clock_gettime, clock, time));
    const char* link = clock == CLOCK_REALTIME ? std::getenv("NODGATE_SKEW") : nullptr;
    if (std::array<char, 32> seconds{};
        link != nullptr && ::readlink(link, seconds.data(), seconds.size() - 1) > 0) {
        time->tv_sec += std::strtol(seconds.data(), nullptr, 10);
    }
    return result;
}
