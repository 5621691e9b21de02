#include "app/cli/verb.h"

#include "app/cli/completion.h"
#include "app/cli/man_page.h"
#include "core/base/text.h"

#include <getopt.h>

#include <algorithm>

namespace nodgate::cli {
namespace {

std::map<std::string, Verb>& verbs() {
    static std::map<std::string, Verb> all;
    return all;
}

std::string usageOf(const Verb& verb) {
    return std::string(trimmed(std::string("nodgate ") + verb.name +
                               (verb.options.empty() ? " " : " [OPTION...] ") + verb.operands));
}

void printOverview() {
    print("nodgate runs coding agents in a sandbox, holds risky actions for your answer and signs\n"
          "what happened.\n\nUsage: nodgate COMMAND [ARGUMENT...]\n\n");
    Table rows;
    for (const auto& [name, verb] : verbs()) {
        rows.push_back({"", name, verb.summary});
    }
    printTable(rows);
    print("\n`nodgate COMMAND --help` shows a command's options.\n");
}

void printHelp(const Verb& verb) {
    print("Usage: " + usageOf(verb) + "\n\n" + verb.summary + ".\n" + (verb.options.empty() ? "" : "\n"));
    Table rows;
    for (const Option& option : verb.options) {
        const std::string letter = option.letter != 0 ? std::string{'-', option.letter, ',', ' '} : "";
        const std::string value = option.value != nullptr ? std::string(" ") + option.value : "";
        rows.push_back({"", join({letter, "--", option.name, value}, ""), option.help});
    }
    printTable(rows);
}

Error misuse(const Verb& verb, const std::string& cause) {
    return badInput(cause, "Usage: " + usageOf(verb) + " (see `nodgate " + verb.name + " --help`)");
}

/// `words` begins with the verb's last word.
Arguments readArguments(const Verb& verb, std::vector<std::string> words) {
    constexpr int firstCode = 256;
    // A command's own options belong to the command, so reading stops at its first word.
    std::string letters =
        std::string_view(verb.operands).find("COMMAND") != std::string_view::npos ? "+:" : ":";
    std::vector<Option> known = verb.options;
    known.push_back({"help", nullptr, "", 'h'});
    std::vector<option> table;
    for (const Option& each : known) {
        table.push_back({each.name, each.value != nullptr ? required_argument : no_argument, nullptr,
                         each.letter != 0 ? each.letter : firstCode + static_cast<int>(table.size())});
        if (each.letter != 0) {
            letters += each.letter;
            letters += each.value != nullptr ? ":" : "";
        }
    }
    table.push_back({});

    std::vector<char*> argv(words.size());
    std::ranges::transform(words, argv.begin(), [](std::string& word) { return word.data(); });
    const int argc = static_cast<int>(argv.size());
    Arguments arguments;
    for (int code = 0;
         (code = ::getopt_long(argc, argv.data(), letters.c_str(), table.data(), nullptr)) != -1;) {
        const auto found = std::ranges::find(table, code, &option::val);
        if (found == table.end()) {
            const std::string word = code == '?' && optopt > 0 && optopt < firstCode
                                         ? std::string{'-', static_cast<char>(optopt)}
                                         : argv[optind - 1];
            throw misuse(verb, code == ':' ? word + " needs a value" : "unknown option " + word);
        }
        // An unset shell variable must not turn `--policy "$P"` into the default policy.
        if (const Option& given = known[found - table.begin()]; given.value != nullptr && *optarg == '\0' &&
                                                                !given.emptyUnsets &&
                                                                given.value != std::string_view("TEXT")) {
            throw badInput(std::string("--") + given.name + " has an empty value",
                           "Give one, or leave the option out.");
        }
        arguments.options.emplace(found->name, optarg != nullptr ? optarg : "");
    }
    arguments.operands.assign(argv.begin() + optind, argv.end());
    return arguments;
}

void checkOperands(const Verb& verb, const std::vector<std::string>& given) {
    std::size_t position = 0;
    for (const std::string& name : split(verb.operands, ' ')) {
        if (name.find("...") != std::string::npos) {
            return;
        }
        if (!name.empty() && position++ >= given.size() && !name.starts_with('[')) {
            throw misuse(verb, name + " is missing");
        }
    }
    if (given.size() > position) {
        throw misuse(verb, "unexpected argument \"" + given[position] + "\"");
    }
}

} // namespace

std::string Arguments::value(const std::string& name, const std::string& fallback) const {
    return has(name) ? values(name).back() : fallback;
}

std::vector<std::string> Arguments::values(const std::string& name) const {
    std::vector<std::string> all;
    for (auto [at, end] = options.equal_range(name); at != end; ++at) {
        all.push_back(at->second);
    }
    return all;
}

bool add(Verb verb) {
    const std::string name = verb.name;
    return verbs().emplace(name, std::move(verb)).second;
}

const std::map<std::string, Verb>& allVerbs() {
    return verbs();
}

int dispatch(std::vector<std::string> words) {
    if (words.empty() || words[0] == "--help" || words[0] == "-h" || words[0] == "help") {
        printOverview();
        return words.empty() ? 2 : 0;
    }
    if (words[0] == "--version") {
        print("nodgate " NODGATE_VERSION "\n");
        return 0;
    }
    // For the shells' completion scripts and for the installer, which makes the man page.
    if (words[0] == "--complete" || words[0] == "--roff") {
        print(words[0] == "--roff" ? commandsInRoff() : completions({words.begin() + 1, words.end()}));
        return 0;
    }
    auto found = words.size() > 1 ? verbs().find(words[0] + " " + words[1]) : verbs().end();
    if (found != verbs().end()) {
        words.erase(words.begin());
    } else if (found = verbs().find(words[0]); found == verbs().end()) {
        std::vector<std::string> near;
        for (const auto& entry : verbs()) {
            if (entry.first.starts_with(words[0] + " ")) {
                near.push_back("`nodgate " + entry.first + "`");
            }
        }
        words.resize(near.empty() ? 1 : std::min<std::size_t>(words.size(), 2));
        throw badInput("there is no command \"" + join(words, " ") + "\"",
                       near.empty() ? "`nodgate --help` lists them." : "Use " + join(near, " or ") + ".");
    }
    const Verb& verb = found->second;
    const Arguments arguments = readArguments(verb, std::move(words));
    if (arguments.has("help")) {
        printHelp(verb);
        return 0;
    }
    checkOperands(verb, arguments.operands);
    return verb.run(arguments);
}

} // namespace nodgate::cli
