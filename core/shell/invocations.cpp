#include "core/base/text.h"
#include "core/shell/unwrapper.h"

#include <algorithm>
#include <utility>

namespace nodgate::shell {
namespace {

constexpr std::string_view inertBuiltins =
    "cd pushd popd pwd true false : test [ exit return break continue shift wait set umask type";
/// These are inert as long as the variables that they name are plain.
constexpr std::string_view settingBuiltins = "export local declare typeset readonly read unset";

std::string lastSegment(std::string_view path) {
    return std::string(path.substr(path.rfind('/') + 1));
}

std::string_view variableOf(const Value& word) {
    return std::string_view(word.shape).substr(0, word.shape.find_first_of("=+["));
}

/// Bash runs the substitution in text such as 'a[$(id)]' wherever it takes it for a variable or a sum.
bool hidesSubscript(const Value& word) {
    const std::size_t open = word.shape.find('[');
    return open != std::string::npos && open > 0 && std::isalnum(word.shape[open - 1] & 0x7F) != 0 &&
           std::min(word.shape.find("$(", open), word.shape.find('`', open)) < word.shape.find(']', open);
}

bool writesFile(const Redirect& redirect) {
    const std::string& target = redirect.target.shape;
    return redirect.sign.find('>') != std::string::npos &&
           !isOneOf(target, "/dev/null /dev/stdout /dev/stderr") &&
           !(redirect.sign == ">&" && target.find_first_not_of("0123456789-") == std::string::npos);
}

/// Whether it opens a connection, or writes outside the working folder and /tmp, or to a dot file.
bool reachesFar(const Redirect& redirect) {
    const std::string& target = redirect.target.shape;
    if (!writesFile(redirect)) {
        return redirect.sign == "<" && (target.starts_with("/dev/tcp/") || target.starts_with("/dev/udp/"));
    }
    const std::string path = target.starts_with("./") ? target.substr(1) : "/" + target;
    return !redirect.target.certain() || path.find("/.") != std::string::npos ||
           (target.starts_with('/') && !target.starts_with("/tmp/"));
}

/// What `echo` or `cat` with a here-document prints.
std::optional<Value> printedBy(const Command& command) {
    if (command.syntax || command.words.empty()) {
        return std::nullopt;
    }
    const Redirect* input = command.input();
    if (command.words.size() == 1 && command.words[0].shape == "cat" && input &&
        input->sign.starts_with("<<")) {
        return input->target;
    }
    if (!isOneOf(command.words[0].shape, "echo printf")) {
        return std::nullopt;
    }
    Values words(command.words.begin() + 1, command.words.end());
    const std::size_t options = std::erase_if(
        words, [](const Value& word) { return isOneOf(word.text, "-e -n -E -ne -en -- %s %s\\n"); });
    Value text = joined(words);
    if (options > 0 || text.text.starts_with('-') || text.text.find_first_of("\\%") != std::string::npos ||
        (command.words[0].text == "printf" && words.size() > 1)) {
        text = {replaced(text.text, "\\n", "\n"), {gap}};
    }
    return text;
}

} // namespace

Value joined(std::span<const Value> words) {
    Value line;
    for (const Value& word : words) {
        line.text.append(&word == words.data() ? "" : " ").append(word.text);
        line.shape.append(&word == words.data() ? "" : " ").append(word.shape);
    }
    return line;
}

Value after(const Value& value, std::size_t length) {
    const bool known = value.shape.find(gap) >= length && length <= value.shape.size();
    return {value.text.substr(std::min(length, value.text.size())),
            known ? value.shape.substr(length) : std::string{gap}, value.count};
}

bool isUsualProgram(std::string_view path) {
    const std::size_t slash = path.rfind('/');
    return slash == std::string_view::npos ||
           isOneOf(path.substr(0, slash), "/bin /sbin /usr/bin /usr/sbin /usr/local/bin /usr/local/sbin");
}

void Unwrapper::doubt(const std::string& what, bool lacksValue) {
    if (!m_oneProcess &&
        (found.empty() || found.back().doubt != what || found.back().lacksValue != lacksValue)) {
        found.push_back({.incidental = true, .doubt = what, .lacksValue = lacksValue});
    }
}

bool Unwrapper::spend(std::size_t bytes) {
    const bool left = bytes <= m_budget;
    m_budget -= std::min(bytes, m_budget);
    if (!left) {
        doubt("a command that is too long or too deeply nested");
    }
    return left;
}

void Unwrapper::addLine(const Value& line, Setting setting, const Values& tail) {
    if (m_oneProcess || !spend(++setting.depth > maxNesting ? m_budget + 1 : line.text.size())) {
        return;
    }
    if (!line.certain()) {
        doubt("commands that are known only at run time",
              line.shape.find_first_not_of(std::string{gap, ' '}) != std::string::npos);
    }
    const Reading reading = read(line.text);
    if (!reading.problem.empty()) {
        doubt(reading.problem);
    }
    m_functions |= reading.definesFunctions;
    // Which of the line's commands gets the input is not followed.
    setting.input = nullptr;
    setting.fedByFile = false;
    spend(reading.overLimit ? maxExpansion : 0);
    addCommands(reading.script, setting, tail);
}

void Unwrapper::addCommands(const Script& script, const Setting& setting, const Values& tail) {
    for (const Command& command : script) {
        Setting own = setting;
        std::optional<Value> input;
        if (const Redirect* redirect = command.input()) {
            const std::string& source = redirect->target.shape;
            own.fedByFile =
                redirect->sign == "<" && !source.starts_with("/dev/") && !source.starts_with("/proc/");
            input = redirect->sign.starts_with("<<") ? std::optional<Value>(redirect->target) : std::nullopt;
        } else if (command.piped && &command != script.data() && !m_functions) {
            input = printedBy(*(&command - 1));
        }
        own.fed = setting.fed || command.piped || command.input() != nullptr;
        own.input = input ? &*input : nullptr;
        addCommand(command, own, &command == &script.back() ? tail : Values());
        for (const Word& word : command.words) {
            addCommands(word.substituted, setting, {});
        }
        for (const Redirect& redirect : command.redirects) {
            addCommands(redirect.target.substituted, setting, {});
        }
    }
}

void Unwrapper::noteAssignment(const Value& assignment, Setting& setting) {
    const std::string_view name = variableOf(assignment);
    setting.plain = setting.plain && isPlainVariable(name);
    const bool prompt =
        isOneOf(name, "PS4 BASH_ENV") && assignment.shape.find_first_of("$`") != std::string::npos;
    const bool alias =
        name.starts_with("GIT_CONFIG_") && toLower(assignment.text).find("alias.") != name.npos;
    if (prompt || alias || hidesSubscript(assignment) || isOneOf(name, "BASH_ALIASES BASH_CMDS") ||
        name.starts_with("BASH_FUNC_")) {
        doubt("a variable that holds commands");
    }
}

void Unwrapper::addCommand(const Command& command, Setting setting, const Values& tail) {
    Values words(command.words.begin(), command.words.end());
    const bool writes = std::ranges::any_of(command.redirects, writesFile);
    const bool wasPlain = std::exchange(setting.plain, std::ranges::none_of(command.redirects, reachesFar));
    for (std::size_t at = 0; at < command.assignments; ++at) {
        if (!words[at].shape.starts_with("IFS=") || at + 1 == words.size() || words[at + 1].shape != "read") {
            noteAssignment(words[at], setting);
        }
    }
    if (command.syntax) {
        loops |= words[0].text == "done";
        if (words.size() > 1 && isOneOf(words[0].text, "for select") && words[1].certain()) {
            noteAssignment(words[1], setting);
        }
        if (isOneOf(words[0].text, "[[ for") && std::ranges::any_of(words, hidesSubscript)) {
            doubt("a variable that holds commands");
        }
    }
    if (command.syntax || command.assignments == words.size()) {
        // No program, but a change that later commands would feel, or a file that is emptied.
        if (!setting.plain || (writes && !command.syntax)) {
            found.push_back({.incidental = setting.incidental, .plain = false});
        }
        return;
    }
    words.erase(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(command.assignments));
    words.insert(words.end(), tail.begin(), tail.end());
    const std::size_t first = found.size();
    setting.plain = setting.plain && wasPlain;
    addProgram(std::move(words), setting);
    // Writing a file is a deed, even for a command that does nothing else.
    if (writes && first < found.size() && !setting.incidental &&
        std::ranges::all_of(std::span(found).subspan(first), &Invocation::incidental)) {
        found[first].incidental = false;
    }
}

void Unwrapper::addProgram(Values words, Setting setting) {
    std::size_t size = 0;
    for (const Value& word : words) {
        size += sizeof(Value) + word.text.size();
    }
    if (words.empty() || !spend(++setting.depth > maxNesting ? m_budget + 1 : size)) {
        return;
    }
    const std::string name = lastSegment(words[0].text);
    const std::size_t self = found.size();
    found.push_back({name, words, setting.incidental, setting.plain});
    if (words[0].count != Value::Count::One || lastSegment(words[0].shape) != name) {
        found[self].doubt = "a program whose name is known only at run time";
        found[self].lacksValue = true;
    }
    loops |= isOneOf(name, "xargs parallel");
    const Setting aside{.incidental = true, .depth = setting.depth};
    if (name.starts_with("git-") || name == "docker-compose") {
        Values spelled = words;
        spelled[0] = Value::literal(name.substr(name.find('-') + 1));
        spelled.insert(spelled.begin(), Value::literal(name.substr(0, name.find('-'))));
        addProgram(std::move(spelled), aside);
    } else if (isShell(name)) {
        followShell(self, words, setting);
    } else if (name == "find" && !m_oneProcess) {
        followFind(words, setting);
    } else if (name == "git") {
        followGit(words, aside);
    } else if (!m_oneProcess && isUsualProgram(words[0].shape)) {
        followBuiltin(self, words, setting);
    }
    for (const std::string_view family = familyOf(name); const Wrapper& wrapper : wrappers()) {
        if (isOneOf(family, wrapper.names)) {
            followWrapper(self, wrapper, words, setting);
        }
    }
    // With LD_PRELOAD, even `true` can do anything.
    found[self].incidental = found[self].incidental && (setting.plain || setting.incidental);
}

void Unwrapper::followBuiltin(std::size_t self, const Values& words, const Setting& setting) {
    const std::string& name = words[0].text;
    std::span<const Value> arguments = std::span(words).subspan(1);
    arguments = arguments.subspan(!arguments.empty() && arguments[0].shape == "--" ? 1 : 0);
    const auto has = [&](std::string_view options) {
        return std::ranges::any_of(arguments, [&](const Value& word) { return isOneOf(word.text, options); });
    };
    bool inert = isOneOf(name, inertBuiltins) && !(name == "set" && has("-k keyword"));
    if (isOneOf(name, settingBuiltins)) {
        Setting changed;
        for (const Value& word : arguments) {
            noteAssignment(word, changed);
        }
        // A reference gives a potent variable a plain name.
        inert = changed.plain && (name == "read" || !has("-n"));
    } else if (name == "eval") {
        inert = true;
        addLine(joined(arguments), setting);
    } else if (name == "trap" && arguments.size() > 1 && !arguments[0].shape.starts_with('-')) {
        inert = true;
        addLine(arguments[0], setting);
    } else if (name == "alias") {
        for (const Value& word : arguments) {
            if (const std::size_t equals = word.text.find('=');
                equals != std::string::npos || !word.certain()) {
                Value line = after(word, equals + 1);
                line.text += " \"$@\"";
                addLine(line, setting);
            }
        }
    } else if (isOneOf(name, "source .") && !arguments.empty()) {
        followScriptFile(arguments.data(), setting);
    } else if ((name == "hash" && has("-p")) || (isOneOf(name, "mapfile readarray compgen") && has("-C")) ||
               (isOneOf(name, "let printf test [") && (name == "let" || has("-v")) &&
                std::ranges::any_of(arguments, hidesSubscript))) {
        doubt("a builtin that is given commands");
    }
    found[self].incidental |= inert;
}

void Unwrapper::addScript(Values words) {
    std::string path = words[0].text;
    for (const std::string_view main : {"/__main__.py", ".__main__"}) {
        path.resize(path.size() - (path.ends_with(main) ? main.size() : 0));
    }
    std::string name = lastSegment(path);
    // A project's own "rm.py" is not rm, but an installed package's entry point is its program.
    if (path.starts_with('/') || path.find("node_modules/") != std::string::npos ||
        name.ends_with("-cli.js")) {
        for (const std::string_view ending : {".js", ".cjs", ".mjs", ".py", ".rb", ".phar", "-cli"}) {
            name.resize(name.size() - (name.ends_with(ending) ? ending.size() : 0));
        }
    }
    found.push_back({name, std::move(words), true, false});
}

std::vector<Invocation> invocationsOf(std::string_view line) {
    Unwrapper unwrapper(false);
    unwrapper.addLine(Value::literal(line), {});
    return std::move(unwrapper.found);
}

bool mayRepeat(std::string_view line) {
    Unwrapper unwrapper(false);
    unwrapper.addLine(Value::literal(line), {});
    return unwrapper.loops;
}

std::vector<Invocation> invocationsOf(std::string_view path, std::string_view realPath,
                                      const std::vector<std::string>& arguments) {
    Values words;
    words.reserve(arguments.size() + 1);
    std::ranges::transform(arguments, std::back_inserter(words), Value::literal);
    words.resize(std::max<std::size_t>(words.size(), 1));
    const std::string called = lastSegment(path);
    const std::string real = lastSegment(realPath);
    // A login shell's begins with a dash.
    const std::string claimed = lastSegment(words[0].text.substr(words[0].text.starts_with('-') ? 1 : 0));
    // A bare argv[0] tells that the program was found on the PATH; a relative one is how it was written.
    if (claimed != called || words[0].text.starts_with('-')) {
        words[0] = Value::literal(path);
    }
    std::vector<Invocation> all;
    const auto add = [&](std::string_view program, bool first) {
        Unwrapper unwrapper(true);
        words[0] = Value::literal(program);
        unwrapper.addProgram(words, {.incidental = !first, .plain = first});
        if (!first && program.find('.') != std::string_view::npos) {
            unwrapper.addScript(words);
        }
        if (unwrapper.found.empty()) {
            unwrapper.found.push_back({.doubt = "arguments that are too long"});
        }
        std::ranges::move(unwrapper.found, std::back_inserter(all));
    };
    add(std::string(words[0].text), true);
    all[0].path = path;
    if (!realPath.empty() && realPath != path) {
        add(realPath, false);
    }
    if (!claimed.empty() && claimed != called && claimed != real) {
        add(claimed, false);
    }
    return all;
}

} // namespace nodgate::shell
