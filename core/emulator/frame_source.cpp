#include "core/emulator/frame_source.h"

#include <algorithm>

namespace nodgate::terminal {

std::optional<EncodedFrame> FrameSource::next() {
    const Scrollback& scrollback = m_emulator.scrollback();
    Frame frame{.state = m_emulator.state(), .top = scrollback.end(), .kept = scrollback.size()};
    frame.full = std::ssize(m_rows) != frame.state.rows || m_state.cols != frame.state.cols;
    if (frame.full) {
        m_rows.assign(frame.state.rows, {});
        m_stamps.assign(frame.state.rows, Row().stamp());
        m_top = scrollback.begin();
    }
    for (LineNumber number = std::max(m_top, scrollback.begin()); number < frame.top; ++number) {
        frame.scrolled.emplace_back(scrollback.at(number));
    }
    std::string spare;
    for (int row = 0; row < frame.state.rows; ++row) {
        const Row& now = m_emulator.row(row);
        if (std::exchange(m_stamps[row], now.stamp()) == now.stamp()) {
            continue;
        }
        if (const std::string_view line = now.encoded(spare); line != m_rows[row]) {
            m_rows[row] = line;
            frame.rows.emplace_back(row, m_rows[row]);
        }
    }
    if (!frame.full && frame.rows.empty() && frame.top == m_top && frame.kept == m_kept &&
        frame.state == m_state) {
        return std::nullopt;
    }
    m_state = frame.state;
    m_top = frame.top;
    m_kept = frame.kept;
    return EncodedFrame{frame.full, encodeFrame(frame)};
}

} // namespace nodgate::terminal
