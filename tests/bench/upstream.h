#pragma once

#include "core/base/files.h"
#include "core/localserver/server.h"

namespace nodgate::bench {

/// The HTTPS server on 127.0.0.1 that every load goes to.
///
///     /items/N       bodyFor() that target
///     /v1/messages   bodyFor() the size of the request's body
///     /events/N      N events, a millisecond apart, each with the time at which it was sent
///     /download/N    N times downloadBlock()
///     /mark          calls `onMark`, so that a load can say when its timed part begins and ends
class Upstream {
public:
    explicit Upstream(const fs::path& folder);

    std::uint16_t port() const { return m_server.port(); }
    const std::string& caPem() const { return m_server.caPem(); }
    const fs::path& caFile() const { return m_caFile; }

    /// Runs on a thread of the server's.
    std::function<void()> onMark;

private:
    void answer(const localserver::Request& request, localserver::Responder& responder) const;

    localserver::Server m_server;
    fs::path m_caFile;
};

/// 256 bytes that no other name gets.
std::string bodyFor(std::string_view name);
/// A million bytes that look like a compressed file.
const std::string& downloadBlock();
/// Stands before the time in an event.
constexpr std::string_view sentKey = "\"sent\":";

} // namespace nodgate::bench
