#pragma once

#include "core/base/error.h"

#include <functional>
#include <map>
#include <vector>

namespace nodgate::cli {

struct Option {
    const char* name;  ///< Without the dashes.
    const char* value; ///< What its value is called in the help; null for a switch.
    const char* help;
    char letter = 0;
    bool emptyUnsets = false; ///< Else an empty value is refused, unless it is a TEXT.
};

class Arguments {
public:
    std::vector<std::string> operands;
    std::multimap<std::string, std::string> options;

    bool has(const std::string& name) const { return options.contains(name); }
    /// The option's last value.
    std::string value(const std::string& name, const std::string& fallback = {}) const;
    std::vector<std::string> values(const std::string& name) const;
};

/// One command of the command line. Each lives in its own file and registers itself with add().
struct Verb {
    const char* name; ///< One word, or two for a command such as "policy check".
    /// The operands, which also set how many it takes: "RUN", "[RUN]", "RUN TEXT", "[-- COMMAND...]".
    const char* operands;
    const char* summary;
    std::vector<Option> options;
    /// Returns the exit status, or throws an Error whose kind is the exit status.
    std::function<int(const Arguments&)> run;
};

bool add(Verb verb);
const std::map<std::string, Verb>& allVerbs();
/// Finds the verb, reads its arguments and runs it.
int dispatch(std::vector<std::string> words);

/// Writes to standard output; throws where that fails.
void print(std::string_view text);
/// Writes "nodgate: <text>" on standard error, with control characters revealed.
void tell(std::string_view text);
using Table = std::vector<std::vector<std::string>>;
/// Prints rows of untrusted text in aligned columns.
void printTable(const Table& rows);

} // namespace nodgate::cli
