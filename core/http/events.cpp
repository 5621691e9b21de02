#include "core/http/events.h"

#include <algorithm>
#include <utility>

namespace nodgate::http {

void EventSplitter::feed(std::string_view bytes) {
    m_searched -= m_start;
    m_text.erase(0, std::exchange(m_start, 0)).append(bytes);
}

std::optional<std::string> EventSplitter::next() {
    while (m_searched < m_text.size()) {
        const char byte = m_text[m_searched++];
        if (std::exchange(m_afterReturn, byte == '\r') && byte == '\n') {
            continue;
        }
        const bool endsLine = byte == '\n' || byte == '\r';
        if (std::exchange(m_lineEmpty, endsLine) && endsLine) {
            // Some clients act on a line only when its line feed has come.
            if (m_afterReturn && m_searched < m_text.size() && m_text[m_searched] == '\n') {
                m_afterReturn = false;
                ++m_searched;
            }
            const std::size_t start = std::exchange(m_start, m_searched);
            return m_text.substr(start, m_searched - start);
        }
    }
    // The line feed of an event that has gone already.
    if (m_lineEmpty && std::string_view(m_text).substr(m_start) == "\n") {
        return takeRest();
    }
    return std::nullopt;
}

std::string EventSplitter::takeRest() {
    m_searched = 0;
    return std::exchange(m_text, {}).substr(std::exchange(m_start, 0));
}

std::string eventData(std::string_view event) {
    constexpr std::string_view byteOrderMark = "\xEF\xBB\xBF";
    constexpr std::string_view field = "data:";
    event.remove_prefix(event.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
    std::string data;
    while (!event.empty()) {
        const auto end = std::ranges::find_if(event, [](char byte) { return byte == '\n' || byte == '\r'; });
        std::string_view line(event.begin(), end);
        event.remove_prefix(std::min(event.size(), line.size() + 1));
        if (line.starts_with(field)) {
            line.remove_prefix(field.size());
            data.append(line.substr(line.starts_with(' ') ? 1 : 0)).push_back('\n');
        }
    }
    data.resize(data.empty() ? 0 : data.size() - 1);
    return data;
}

} // namespace nodgate::http
