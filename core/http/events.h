#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace nodgate::http {

/// Cuts a text/event-stream into events, losing no byte.
class EventSplitter {
public:
    void feed(std::string_view bytes);
    /// The next event, with the empty line that ends it.
    std::optional<std::string> next();
    /// What has no end yet.
    std::string takeRest();
    std::size_t heldBytes() const { return m_text.size() - m_start; }

private:
    std::string m_text;
    std::size_t m_start = 0;
    std::size_t m_searched = 0;
    bool m_lineEmpty = true;
    bool m_afterReturn = false;
};

/// An event's `data` lines, joined as a client joins them.
std::string eventData(std::string_view event);

} // namespace nodgate::http
