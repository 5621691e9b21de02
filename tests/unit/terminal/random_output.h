#pragma once

#include <array>
#include <random>
#include <string>

namespace nodgate::test {

/// A piece of terminal output: text of every width, controls, and sequences with any numbers.
inline std::string randomOutput(std::mt19937& random) {
    static constexpr std::array pieces{
        "word ",
        "a-long-line-that-soon-has-to-wrap-",
        "漢字",
        "😀",
        "e\u0301",
        "\u0301",
        "\u302A",
        "\u200D",
        "❤",
        "\uFE0F",
        "🇯",
        "\033]8;;https://a.test\a",
        "\033]8;;\a",
        "\r\n",
        "\r\n",
        "\r\n",
        "\r",
        "\n",
        "\b",
        "\t",
        "\x0E",
        "\xC2\x9B",
        "\xE2\x80\xAE",
        "\xE6\xBC",
        "\xFF",
        "\0337",
        "\0338",
        "\033M",
        "\033D",
        "\033c",
        "\033#6",
        "\033(0",
        "\033(B",
        "\033[!p",
        "\033[s",
        "\033[u",
        "\033[?1049h",
        "\033[?1049l",
        "\033[?1049l",
        "\033[?6h",
        "\033[?6l",
        "\033[?7l",
        "\033[?7h",
        "\033[?69h",
        "\033[4h",
        "\033[4l",
        "\033[41m",
        "\033[m",
        "\033[38;2;1;2;3m",
        "\033]0;t\x01\xFF\a",
        "\033P$qm\033\\",
    };
    static constexpr std::array numbers{"",  "0", "1",  "2",     "3",
                                        "5", "9", "38", "70000", "99999999999999999999"};
    if (random() % 3 != 0) {
        return pieces.at(random() % pieces.size());
    }
    std::string out = random() % 9 == 0 ? "\033[?" : "\033[";
    for (auto count = random() % 50 == 0 ? 70 - random() % 60 : random() % 3; count > 0; --count) {
        out += numbers.at(random() % numbers.size());
        out += count == 1 ? "" : (random() % 9 == 0 ? ":" : ";");
    }
    return out + static_cast<char>('@' + random() % 63);
}

} // namespace nodgate::test
