#include "runtimes/process/typed_lines.h"

#include <termios.h>

namespace nodgate::runtime {

void TypedLines::append(std::string& out, std::string_view bytes, int terminal) {
    // An end-of-file character in the middle of a line hands over the part so far, and is not itself
    // delivered.
    constexpr std::size_t longestLine = 4000;
    termios modes{};
    const bool lineMode = ::tcgetattr(terminal, &modes) == 0 && (modes.c_lflag & ICANON) != 0;
    const auto endOfFile = static_cast<char>(modes.c_cc[VEOF]);
    for (const char byte : bytes) {
        if (!lineMode || byte == '\n' || byte == '\r' || byte == endOfFile) {
            m_length = 0;
        } else if (++m_length > longestLine) {
            out += endOfFile;
            m_length = 1;
        }
        out += byte;
    }
}

} // namespace nodgate::runtime
