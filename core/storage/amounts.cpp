#include "core/storage/amounts.h"

#include "core/base/text.h"
#include "core/yaml/yaml.h"

#include <array>
#include <charconv>
#include <cmath>
#include <span>

namespace nodgate::storage {
namespace {

struct Unit {
    const char* names; ///< The first is the one that is printed.
    std::int64_t size;
};

constexpr auto byteUnits = std::to_array<Unit>({{"TiB t", std::int64_t{1} << 40},
                                                {"GiB g", 1 << 30},
                                                {"MiB m", 1 << 20},
                                                {"KiB k", 1 << 10},
                                                {"B", 1},
                                                {"TB", 1000'000'000'000},
                                                {"GB", 1000'000'000},
                                                {"MB", 1000'000},
                                                {"kB", 1000}});

// There is no "m": whoever meant months by it would lose their runs within minutes.
constexpr auto ageUnits = std::to_array<Unit>({{"d day days", 86'400'000},
                                               {"h hour hours", 3'600'000},
                                               {"min minute minutes", 60'000},
                                               {"s second seconds", 1000},
                                               {"w week weeks", 7 * 86'400'000}});

/// Nothing unless `text` is a number and one of the units.
std::optional<std::int64_t> amountOf(std::string_view text, std::span<const Unit> units) {
    constexpr double most = 1e15;
    text = trimmed(text);
    const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789."));
    double count = 0;
    const auto [end, fault] = std::from_chars(digits.begin(), digits.end(), count);
    // "1.000" is a thousand to some.
    const std::size_t point = digits.find('.');
    if (fault != std::errc() || end != digits.end() || (point != digits.npos && digits.size() - point > 3)) {
        return std::nullopt;
    }
    for (const Unit& unit : units) {
        const double amount = count * static_cast<double>(unit.size);
        for (const std::string& name : split(unit.names, ' ')) {
            if (equalsIgnoringCase(name, trimmed(text.substr(digits.size()))) && amount <= most) {
                return std::llround(amount);
            }
        }
    }
    return std::nullopt;
}

} // namespace

std::int64_t parseSize(std::string_view text) {
    const auto bytes = amountOf(text, byteUnits);
    if (!bytes || *bytes < 1000'000) {
        throw badInput(yaml::cited(text) + " is not a size of 1MB or more",
                       "Write it with its unit, like 500MB or 20GiB.");
    }
    return *bytes;
}

std::int64_t parseAge(std::string_view text) {
    const auto ms = trimmed(text) == "0" ? 0 : amountOf(text, ageUnits);
    if (!ms) {
        throw badInput(yaml::cited(text) + " is not a length of time",
                       "Write it like 90min, 12h, 30d or 2w; months and years in days.");
    }
    return *ms;
}

std::string formatSize(std::int64_t bytes) {
    for (const Unit& unit : std::span(byteUnits).first(4)) {
        if (bytes >= unit.size) {
            const std::int64_t tenths = (bytes * 10 + unit.size / 2) / unit.size;
            return join({std::to_string(tenths / 10), ".", std::to_string(tenths % 10), " ",
                         split(unit.names, ' ').front()},
                        "");
        }
    }
    return std::to_string(bytes) + " B";
}

std::string formatAge(std::int64_t ms) {
    for (const Unit& unit : ageUnits) {
        if (ms % unit.size == 0) {
            return std::to_string(ms / unit.size) + split(unit.names, ' ').front();
        }
    }
    return std::to_string(ms) + "ms";
}

} // namespace nodgate::storage
