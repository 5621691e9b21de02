#include "core/emulator/frame_source.h"

#include <algorithm>

namespace nodgate::terminal {

std::optional<EncodedFrame> FrameSource::next() {
    const Scrollback& scrollback = m_emulator.scrollback();
    Frame frame{.state = m_emulator.state(), .top = scrollback.end(), .kept = scrollback.size()};
    frame.full = std::ssize(m_rows) != frame.state.rows || m_state.cols != frame.state.cols;
    if (frame.full) {
        m_rows.assign(frame.state.rows, {});
        m_top = scrollback.begin();
    }
    for (LineNumber number = std::max(m_top, scrollback.begin()); number < frame.top; ++number) {
        frame.scrolled.emplace_back(scrollback.at(number));
    }
    for (int row = 0; row < frame.state.rows; ++row) {
        if (!frame.full && m_stamps[row] == m_emulator.stamps()[row]) {
            continue;
        }
        if (std::string line = encodeLine(m_emulator.rows()[row]); line != m_rows[row]) {
            m_rows[row] = std::move(line);
            frame.rows.emplace_back(row, m_rows[row]);
        }
    }
    m_stamps = m_emulator.stamps();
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
