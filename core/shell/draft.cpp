#include "core/shell/draft.h"

#include <algorithm>
#include <utility>

namespace nodgate::shell {
namespace {

using Units = std::u16string_view;

constexpr char16_t bare(char c) {
    return static_cast<char16_t>(Draft::Bare | c);
}

/// Where a glob or a range such as {1..9} that begins at `at` ends, or npos.
std::size_t patternEnd(Units units, std::size_t at) {
    constexpr std::size_t longestRange = 64;
    if (units[at] == bare('*') || units[at] == bare('?')) {
        return at;
    }
    if (units[at] == bare('[')) {
        const std::size_t end = units.rfind(bare(']'));
        return end > at ? end : Units::npos;
    }
    if (units[at] != bare('{')) {
        return Units::npos;
    }
    const Units rest = units.substr(at, longestRange);
    const std::size_t end = rest.find(bare('}'));
    const char16_t dots[] = {bare('.'), bare('.'), 0};
    return rest.find(dots) < end ? at + std::min(end, units.size() - at - 1) : Units::npos;
}

Value valueOf(Units units, bool patterns) {
    Value value;
    std::size_t patternUntil = 0;
    bool bracketsLeft = true; // One search for a closing bracket is enough.
    for (std::size_t at = 0; at < units.size(); ++at) {
        const char16_t unit = units[at];
        bool unknown = unit == Draft::Gap || unit == Draft::WideGap;
        if (patterns && at >= patternUntil && (unit != bare('[') || std::exchange(bracketsLeft, false))) {
            if (const std::size_t end = patternEnd(units, at); end != Units::npos) {
                patternUntil = end + 1;
                unknown = true;
                value.count = std::max(value.count, Value::Count::Many);
            }
        }
        if (unknown && !value.shape.ends_with(gap)) {
            value.shape += gap;
        }
        if (unit == Draft::WideGap && patterns) {
            value.count = Value::Count::Any;
        }
        if (unit == Draft::Break) {
            value.text += ' ';
        } else if (unit < Draft::Gap) {
            value.text.append((unit & Draft::Implied) == 0 ? 1 : 0, static_cast<char>(unit));
            value.shape.append((unit & Draft::Guessed) == 0 && at >= patternUntil ? 1 : 0,
                               static_cast<char>(unit));
        }
    }
    return value;
}

/// The places of the braces and commas of a list such as {a,b}; the innermost comes first.
std::vector<std::size_t> firstList(Units units) {
    std::vector<std::vector<std::size_t>> open;
    for (std::size_t at = 0; at < units.size(); ++at) {
        if (units[at] == bare('{')) {
            open.push_back({at});
        } else if (!open.empty() && (units[at] == bare(',') || units[at] == bare('}'))) {
            open.back().push_back(at);
            if (units[at] == bare('}') && open.back().size() > 2) {
                return open.back();
            }
            open.resize(open.size() - (units[at] == bare('}') ? 1 : 0));
        }
    }
    return {};
}

void addValues(Units units, std::vector<Word>& words) {
    const std::size_t before = words.size();
    const bool broken = units.find(Draft::Break) != Units::npos;
    for (std::size_t at = 0; at < units.size();) {
        const std::size_t end = std::min(units.find(Draft::Break, at), units.size());
        Value value = valueOf(units.substr(at, end - at), true);
        if (!broken || !value.text.empty()) {
            words.push_back({std::move(value)});
        }
        at = end + 1;
    }
    if (broken && words.size() == before) {
        words.push_back({Value::anything()});
    }
}

} // namespace

void Draft::add(std::string_view text, char16_t mark) {
    for (const char c : text) {
        m_units += static_cast<char16_t>(mark | static_cast<unsigned char>(c));
    }
}

void Draft::guess(std::string_view text, bool quoted) {
    add(quoted ? Gap : WideGap);
    for (const char c : text) {
        if (c == ' ' && !quoted) {
            m_units += {Break, WideGap};
        } else {
            add({&c, 1}, Guessed);
        }
    }
}

Word Draft::whole() {
    return {valueOf(m_units, false), std::move(substituted)};
}

std::optional<std::vector<Word>> Draft::expanded(std::size_t& budget) {
    std::vector<Word> words;
    for (std::vector<std::u16string> pending{m_units}; !pending.empty();) {
        const std::u16string units = std::move(pending.back());
        pending.pop_back();
        const std::vector<std::size_t> list = firstList(units);
        if (list.empty()) {
            addValues(units, words);
        }
        for (std::size_t i = list.size(); i > 1; --i) {
            if (units.size() + sizeof(Word) > budget) {
                return std::nullopt;
            }
            budget -= units.size() + sizeof(Word);
            pending.push_back(units.substr(0, list[0])
                                  .append(units, list[i - 2] + 1, list[i - 1] - list[i - 2] - 1)
                                  .append(units, list.back() + 1));
        }
    }
    if (!words.empty()) {
        words[0].substituted = std::move(substituted);
    }
    return words;
}

} // namespace nodgate::shell
