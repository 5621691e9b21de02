#include "core/highlight/words.h"

#include <algorithm>

namespace nodgate::highlight {
namespace {

using Words = std::vector<std::string_view>;

Words wordsOf(std::string_view line) {
    Words words;
    for (std::size_t at = 0; at < line.size();) {
        const std::size_t begin = at++;
        while (isWordByte(line[begin]) && at < line.size() && isWordByte(line[at])) {
            ++at;
        }
        words.push_back(line.substr(begin, at - begin));
    }
    return words;
}

/// Which of `ours` belong to a longest common subsequence. Past a size, only a common start and end count.
std::vector<bool> sharedWords(const Words& ours, const Words& theirs) {
    constexpr std::size_t mostCells = 40'000;
    const auto head = static_cast<std::size_t>(std::ranges::mismatch(ours, theirs).in1 - ours.begin());
    std::size_t rows = ours.size() - head;
    std::size_t cols = theirs.size() - head;
    while (rows > 0 && cols > 0 && ours[head + rows - 1] == theirs[head + cols - 1]) {
        --rows;
        --cols;
    }
    std::vector<bool> shared(ours.size(), true);
    std::fill_n(shared.begin() + static_cast<std::ptrdiff_t>(head), rows, false);
    if (rows * cols > mostCells) {
        return shared;
    }
    std::vector<std::vector<int>> longest(rows + 1, std::vector<int>(cols + 1));
    for (std::size_t row = rows; row-- > 0;) {
        for (std::size_t col = cols; col-- > 0;) {
            longest[row][col] = ours[head + row] == theirs[head + col]
                                    ? longest[row + 1][col + 1] + 1
                                    : std::max(longest[row + 1][col], longest[row][col + 1]);
        }
    }
    for (std::size_t row = 0, col = 0; row < rows && col < cols;) {
        if (ours[head + row] == theirs[head + col]) {
            shared[head + row++] = true;
            ++col;
        } else {
            ++(longest[row + 1][col] >= longest[row][col + 1] ? row : col);
        }
    }
    return shared;
}

} // namespace

std::vector<Range> changedWords(std::string_view line, std::string_view other) {
    const Words words = wordsOf(line);
    const std::vector<bool> shared = sharedWords(words, wordsOf(other));
    std::vector<Range> changed;
    std::size_t common = 0;
    std::size_t at = 0;
    for (std::size_t index = 0; index < words.size(); at += words[index++].size()) {
        const std::size_t end = at + words[index].size();
        if (shared[index]) {
            common += words[index] == " " ? 0 : words[index].size();
        } else if (!changed.empty() && line.find_first_not_of(' ', changed.back().end) >= at) {
            changed.back().end = end;
        } else {
            changed.push_back({at, end});
        }
    }
    const auto ink = [](std::string_view text) { return text.size() - std::ranges::count(text, ' '); };
    return common * 4 >= std::max(ink(line), ink(other)) ? changed : std::vector<Range>();
}

} // namespace nodgate::highlight
