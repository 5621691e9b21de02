#include "app/cli/verb.h"
#include "core/base/fd.h"
#include "core/base/text.h"

#include <unistd.h>

#include <algorithm>
#include <cstdio>

namespace nodgate::cli {

void print(std::string_view text) {
    writeAll(STDOUT_FILENO, text);
}

void tell(std::string_view text) {
    std::fputs(("nodgate: " + revealed(text, Layout::KeepLines) + "\n").c_str(), stderr);
}

void printTable(const Table& rows) {
    const auto width = [](const std::string& text) {
        return static_cast<std::size_t>(
            std::ranges::count_if(text, [](char c) { return (c & 0xC0) != 0x80; }));
    };
    std::vector<std::size_t> widths;
    for (const auto& row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t column = 0; column < row.size(); ++column) {
            widths[column] = std::max(widths[column], width(revealed(row[column])));
        }
    }
    std::string out;
    for (const auto& row : rows) {
        for (std::size_t column = 0; column < row.size(); ++column) {
            const std::string cell = revealed(row[column]);
            out += cell;
            out.append(column + 1 < row.size() ? widths[column] - width(cell) + 2 : 0, ' ');
        }
        out += '\n';
    }
    print(out);
}

} // namespace nodgate::cli
