#pragma once

#include "runtimes/hosted/account.h"

// The streams of Connect RPC in JSON, as the daemon in an E2B sandbox speaks them.

namespace nodgate::hosted {

constexpr std::size_t largestEvent = 4 << 20;

/// A message of a stream: a byte of flags, a length, and the text.
std::string enveloped(const std::string& text);

class ConnectReader {
public:
    /// `account` keeps its key out of the errors.
    explicit ConnectReader(const Account& account) : m_account(account) {}

    /// Gives each whole event to `take`, and returns false once that does. Throws where the bytes are no
    /// such stream, or it ends in an error.
    bool feed(std::string_view bytes, const std::function<bool(const Json&)>& take);

private:
    const Account& m_account;
    std::string m_held;
};

/// What the process wrote, where the event is about that.
std::string outputIn(const Json& event);

} // namespace nodgate::hosted
