#pragma once

#include <string>

namespace nodgate::runtime {

/// Keeps long input whole on its way into a terminal, whose kernel side drops what goes past 4095 bytes
/// of a line.
class TypedLines {
public:
    /// Appends what to write to `terminal` in place of `bytes`.
    void append(std::string& out, std::string_view bytes, int terminal);

private:
    std::size_t m_length = 0;
};

} // namespace nodgate::runtime
