#pragma once

#include "core/terminal/escape_parser.h"

namespace nodgate::terminal {

/// Turns a stream of terminal output into text that is safe to print: valid UTF-8 whose only
/// controls are line feeds and tabs. Moves along a row become spaces. Moves to another row, and
/// text written over a line, start a new line.
class PlainText : private EscapeParser {
public:
    /// Returns all the text so far; only half a character is held back.
    std::string feed(std::string_view bytes);
    /// Ends the stream and returns what was held.
    std::string finish();

private:
    void onText(std::string_view text) override;
    void onControl(char control) override;
    void onEscape(char intermediate, char command) override;
    void onCsi(const Csi& csi) override;
    void onOsc(std::string_view /*content*/) override {}

    void moveToColumn(std::int64_t column);
    void moveToRow(std::int64_t row);
    void endLine();

    std::string m_out;
    std::int64_t m_row = 0;
    std::int64_t m_column = 0;  ///< Where the next text goes.
    std::int64_t m_written = 0; ///< How many columns the open line has.
    bool m_leftLine = false;    ///< The next text does not belong to the open line.
};

} // namespace nodgate::terminal
