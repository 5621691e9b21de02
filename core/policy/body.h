#pragma once

#include "core/model/action.h"

namespace nodgate::policy {

/// A body with its Content-Encoding undone, at first use.
class Body {
public:
    /// Both must outlive it.
    Body(const std::vector<Header>& headers, std::string_view bytes) : m_headers(headers), m_bytes(bytes) {}

    /// Nothing where the encoding is unknown or broken, or the result is too large to scan.
    std::optional<std::string_view> text();

private:
    bool decode();

    const std::vector<Header>& m_headers;
    std::string_view m_bytes;
    std::optional<std::string> m_decoded;
    std::optional<bool> m_readable;
};

/// The data of each server-sent event. A last event counts even if it is not closed.
std::vector<std::string> eventData(std::string_view stream);

} // namespace nodgate::policy
