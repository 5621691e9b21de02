#include "app/cli/man_page.h"

#include "app/cli/verb.h"
#include "core/base/text.h"

#include <array>

namespace nodgate::cli {
namespace {

/// What stands between backticks becomes bold.
std::string roffText(std::string_view text) {
    std::string roff;
    bool bold = false;
    for (const char letter : text) {
        if (letter == '`') {
            bold = !bold;
            roff += bold ? "\\fB" : "\\fR";
        } else if (const std::size_t at = std::string_view("\\-'~").find(letter);
                   at != std::string_view::npos) {
            roff += std::array{"\\e", "\\-", "\\(aq", "\\(ti"}.at(at);
        } else {
            roff += letter;
        }
    }
    return roff;
}

} // namespace

std::string commandsInRoff() {
    std::string roff;
    for (const auto& [name, verb] : allVerbs()) {
        const std::string usage =
            "`nodgate " + name + "`" + (verb.options.empty() ? " " : " [OPTION...] ") + verb.operands;
        roff += ".TP\n" + roffText(trimmed(usage)) + "\n\\&" + roffText(verb.summary) + ".\n";
        if (verb.options.empty()) {
            continue;
        }
        roff += ".RS\n";
        for (const Option& option : verb.options) {
            const std::string letter = option.letter != 0 ? std::string{'-', option.letter, ',', ' '} : "";
            const std::string value =
                option.value != nullptr ? " \\fI" + roffText(option.value) + "\\fR" : "";
            const std::string flags = roffText(join({"`", letter, "--", option.name, "`"}, ""));
            roff += join({".TP\n", flags, value, "\n\\&", roffText(option.help), ".\n"}, "");
        }
        roff += ".RE\n";
    }
    return roff;
}

} // namespace nodgate::cli
