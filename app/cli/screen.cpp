#include "app/cli/session.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

/// Reads [[HOURS:]MINUTES:]SECONDS[.FRACTION] as milliseconds.
std::int64_t momentFrom(const std::string& text) {
    const auto number = [&text](const std::string& digits) {
        if (digits.empty() || digits.size() > 9 ||
            digits.find_first_not_of("0123456789") != std::string::npos || split(text, ':').size() > 3) {
            throw badInput("--at " + revealed(elided(text, 40)) + " is not a time",
                           "Give the time since the run's start, such as 90, 1:30, 1:30.25 or 2:00:00.");
        }
        return parseInteger(digits).value_or(0);
    };
    const std::size_t point = text.find('.');
    std::int64_t seconds = 0;
    for (const std::string& part : split(text.substr(0, point), ':')) {
        seconds = seconds * 60 + number(part);
    }
    const std::string fraction = point == std::string::npos ? "0" : text.substr(point + 1);
    number(fraction);
    return seconds * 1000 + number((fraction + "00").substr(0, 3));
}

int printScreen(const Arguments& arguments) {
    Json params = about(arguments.operands[0]);
    if (arguments.has("at")) {
        params.set("ms", momentFrom(arguments.value("at"))).set("text", true);
    }
    const std::string text =
        connect().call(arguments.has("at") ? "terminal.seek" : "terminal.text", params).body;
    print(revealed(text, Layout::KeepLines) + (text.empty() || text.ends_with('\n') ? "" : "\n"));
    return 0;
}

const bool screenVerb =
    add({"screen",
         "RUN",
         "Print a run's current screen as text",
         {{"at", "TIME", "As it was this long after the run's start, such as 90 or 1:30.5"}},
         printScreen});

} // namespace
} // namespace nodgate::cli
