#include "tests/bench_echo/typist.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <poll.h>

#include <algorithm>
#include <chrono>

namespace nodgate::bench {

Typist::Typist(const std::vector<std::string>& client, const runtime::Environment& environment)
    : m_terminal({}, true),
      m_client(client, environment, {m_terminal.slaveFd(), m_terminal.slaveFd(), m_terminal.slaveFd()}) {
    m_terminal.closeSlave();
    awaitText("ready_");
}

void Typist::awaitText(std::string_view text) const {
    std::string seen;
    while (seen.find(text) == std::string::npos) {
        pollfd readable{m_terminal.masterFd(), POLLIN, 0};
        if (::poll(&readable, 1, 60'000) == 0 || !m_terminal.read(seen)) {
            throw refused("the terminal did not show " + std::string(text) + " after: " + revealed(seen));
        }
    }
}

void Typist::typeKey() {
    // No escape sequence that paints a screen holds one of these.
    constexpr std::string_view keys = "&*+,-./";
    const std::string_view key = keys.substr(m_typed++ % keys.size(), 1);
    std::string earlier;
    do {
        earlier.clear();
    } while (m_terminal.read(earlier) && !earlier.empty());

    const auto began = std::chrono::steady_clock::now();
    m_terminal.write(key);
    awaitText(key);
    m_times.push_back((std::chrono::steady_clock::now() - began) / std::chrono::microseconds(1));
}

std::int64_t Typist::percentile(std::size_t percent) const {
    std::vector<std::int64_t> times = m_times;
    std::ranges::sort(times);
    return times.at(times.size() * percent / 100);
}

} // namespace nodgate::bench
