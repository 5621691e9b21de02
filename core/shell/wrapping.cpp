#include "core/base/text.h"
#include "core/shell/unwrapper.h"

#include <algorithm>
#include <utility>

namespace nodgate::shell {
namespace {

Values from(const Values& words, std::size_t at) {
    return {words.begin() + static_cast<std::ptrdiff_t>(std::min(at, words.size())), words.end()};
}

/// Where `xargs -I` or `find -exec` puts in a name.
void putIn(Values& words, const std::string& placeholder, const std::string& shape) {
    for (Value& word : words) {
        word.shape = replaced(word.shape, placeholder, shape);
    }
}

/// "twine" for "twine@6" and "twine==6".
void dropVersion(Value& package) {
    const std::size_t version = package.text.find_first_of("@=", package.text.rfind('/') + 2);
    if (package.certain() && version != std::string::npos) {
        package = Value::literal(package.text.substr(0, version));
    }
}

} // namespace

void Unwrapper::followShell(std::size_t self, const Values& words, const Setting& setting) {
    std::string letters;
    bool startupFile = false;
    std::size_t at = 1;
    for (; at < words.size() && words[at].certain() && words[at].text.find_first_of("-+") == 0; ++at) {
        const std::string& option = words[at].text;
        if (isOneOf(option, "--version --help")) {
            return;
        }
        if (isOneOf(option, "- --")) {
            ++at;
            break;
        }
        if (option.starts_with("--")) {
            startupFile |= isOneOf(option, "--rcfile --init-file");
            at += isOneOf(option, "--rcfile --init-file") ? 1 : 0;
            letters += option == "--command" ? "c" : "";
        } else {
            letters += option;
            at += static_cast<std::size_t>(std::ranges::count(option, 'o') + std::ranges::count(option, 'O'));
        }
    }
    const Value* operand = at < words.size() ? &words[at] : nullptr;
    const bool command = letters.find('c') != std::string::npos;
    const bool fromInput = !command && (operand == nullptr || letters.find('s') != std::string::npos);
    const bool foreign = isOneOf(found[self].name, "fish csh tcsh");
    if ((command || (fromInput && setting.input != nullptr)) && !startupFile &&
        isUsualProgram(words[0].shape)) {
        found[self].incidental |= !foreign;
    }
    const auto unsure = [](const Value& word) { return word.count == Value::Count::Any; };
    if (std::any_of(words.begin(), words.begin() + static_cast<std::ptrdiff_t>(std::min(at, words.size())),
                    unsure) ||
        (foreign && command)) {
        doubt("a shell whose commands cannot be read");
    }
    if (command && operand != nullptr) {
        addLine(*operand, setting);
    } else if (fromInput) {
        followScriptFile(nullptr, setting);
    } else if (!command) {
        // A word that is not known may be -c.
        const bool open = operand->shape == std::string{gap} || operand->shape.starts_with('-');
        if (unsure(*operand) || (open && (setting.fed || at + 1 < words.size()))) {
            doubt("a shell whose commands cannot be read", !setting.fed);
        }
        followScriptFile(operand, setting);
        found[self].runs = at;
        addScript(from(words, at));
    }
}

/// A script in a file is a program like any other. One that comes through a pipe must be read here.
void Unwrapper::followScriptFile(const Value* file, const Setting& setting) {
    const bool fromInput = file == nullptr || isOneOf(file->shape, "/dev/stdin /dev/fd/0 /proc/self/fd/0");
    if (fromInput && setting.input != nullptr) {
        addLine(*setting.input, setting);
    } else if (fromInput
                   ? !setting.fedByFile
                   : file->shape.find("/dev/") != std::string::npos || file->shape.starts_with("/proc/")) {
        doubt("a shell that reads its commands from a pipe or a terminal");
    }
}

void Unwrapper::followFind(const Values& words, const Setting& setting) {
    // Under "." or a path, what is found has a slash, so it is no option and no subcommand.
    const bool slashed = words.size() > 2 &&
                         (words[1].shape == "." || words[1].shape.find('/') != std::string::npos) &&
                         words[2].shape.starts_with('-');
    for (std::size_t at = 1; at < words.size(); ++at) {
        if (!isOneOf(words[at].text, "-exec -execdir -ok -okdir")) {
            continue;
        }
        loops = true;
        Values command;
        while (++at < words.size() && words[at].text != ";" &&
               (words[at].text != "+" || words[at - 1].text != "{}")) {
            command.push_back(words[at]);
        }
        if (at < words.size() && words[at].text == "+") {
            command.back().count = Value::Count::Many;
        }
        putIn(command, "{}", slashed ? std::string{gap, '/', gap} : std::string{gap});
        addProgram(std::move(command), setting);
    }
}

void Unwrapper::followGit(const Values& words, Setting setting) {
    const Suite& git = *findSuite("git");
    std::vector<Value> settings;
    std::size_t at = 1;
    for (; at < words.size() && words[at].text.starts_with('-'); ++at) {
        const Option option = readOption(words[at].text, {git.valued}, git.flags);
        at += option.takesNext && at + 1 < words.size() ? 1 : 0;
        if (isOneOf(option.name, "-c --config-env")) {
            settings.push_back(after(words[at], option.valueAt));
            settings.back().shape += option.name == "-c" ? "" : std::string{gap};
        }
    }
    for (const Value& each : settings) {
        const std::size_t equals = each.text.find('=');
        const std::string key = toLower(each.text.substr(0, equals));
        if (each.shape.find(gap) < each.shape.find('=')) {
            doubt("a setting of git that is known only at run time", true);
        } else if (key.starts_with("alias.") && equals != std::string::npos) {
            Value line = after(each, equals + 1);
            line.text = line.text.starts_with('!') ? line.text.substr(1) : "git " + line.text;
            const bool called = at < words.size() && toLower(words[at].shape) == key.substr(6);
            // git runs some aliases within its own process.
            const bool oneProcess = std::exchange(m_oneProcess, false);
            addLine(line, setting, called ? from(words, at + 1) : Values{Value::anything()});
            m_oneProcess = oneProcess;
        }
    }
    for (const bool rebase = at < words.size() && words[at].text == "rebase"; rebase && at < words.size();
         ++at) {
        const Option option = readOption(words[at].text, {"-x --exec"}, "");
        if (words[at].text.starts_with('-') && isOneOf(option.name, "-x --exec")) {
            at += option.takesNext && at + 1 < words.size() ? 1 : 0;
            loops = true;
            addLine(after(words[at], option.valueAt), setting);
        }
    }
}

void Unwrapper::addWrapped(const Wrapper& wrapper, Values words, const std::string& placeholder,
                           const Setting& setting) {
    if (wrapper.kind == Wrapper::Kind::Interpreter) {
        return addScript(std::move(words));
    }
    if (m_oneProcess && wrapper.kind != Wrapper::Kind::Loader) {
        return;
    }
    if (wrapper.kind == Wrapper::Kind::Runner) {
        dropVersion(words[0]);
    }
    Setting inner = setting;
    if (wrapper.names == "xargs") {
        inner.input = nullptr;
        placeholder.empty() ? words.push_back(Value::anything()) : putIn(words, placeholder, {gap});
    }
    if (wrapper.joins) {
        loops = true;
        addLine(joined(words), inner);
        inner.incidental = true;
    }
    // `watch -x` takes the words as they are.
    if (!wrapper.joins || words.size() > 1) {
        addProgram(std::move(words), inner);
    }
}

std::vector<std::size_t> Unwrapper::followOption(Wrapping& wrapping, std::size_t at, bool begun) {
    const Wrapper& wrapper = wrapping.wrapper;
    const Values& words = wrapping.words;
    const std::string& text = words[at].text;
    const bool interprets = wrapper.kind == Wrapper::Kind::Interpreter;
    const Option option = readOption(text, {wrapper.valued, wrapper.scripts, wrapper.stops}, wrapper.flags);
    const std::size_t next = at + (option.takesNext ? 2 : 1);
    const Value value = next <= words.size() ? after(words[next - 1], option.valueAt) : Value();
    if (isOneOf(option.name, wrapper.stops)) {
        found[wrapping.self].incidental |= wrapper.names == "command";
        return {};
    }
    if (value.count == Value::Count::Any && begun && !interprets) {
        doubt("a program whose name is known only at run time", true);
    }
    const bool shortened = option.name.size() > 2 && wrapper.scripts.find(option.name) != std::string::npos;
    if (begun && (isOneOf(option.name, wrapper.scripts) || shortened)) {
        if (wrapper.names == "env") {
            // Its escapes are not the shell's.
            const bool readable = option.known && value.text.find_first_of("\\;|&#") == std::string::npos;
            addLine({"env " + replaced(value.text, "\\_", " "), readable ? value.shape : std::string{gap}},
                    wrapping.setting, from(words, next));
        } else {
            addLine(option.known ? value : Value{value.text, {gap}}, wrapping.setting);
        }
        wrapping.wraps = true;
        return {};
    }
    if (interprets && option.name == "-m" && next <= words.size()) {
        Values module = from(words, next - 1);
        module[0] = value;
        found[wrapping.self].runs = next - 1;
        addScript(std::move(module));
        return {};
    }
    if (wrapper.names == "xargs" && (isOneOf(option.name, "-I --replace") || text.starts_with("-i"))) {
        const bool given = option.takesNext || option.valueAt > 0;
        wrapping.placeholder = given ? value.text : text.size() > 2 && text[1] == 'i' ? text.substr(2) : "{}";
    }
    wrapping.setting.plain = wrapping.setting.plain && option.known;
    if (!option.known && option.valueAt == 0) {
        return {next, at + 2};
    }
    return {next};
}

void Unwrapper::followWrapper(std::size_t self, const Wrapper& wrapper, const Values& words,
                              Setting setting) {
    const bool plainKind = wrapper.kind == Wrapper::Kind::Plain;
    const bool interprets = wrapper.kind == Wrapper::Kind::Interpreter;
    const std::vector<std::string> subcommand =
        wrapper.subcommand.empty() ? std::vector<std::string>() : split(wrapper.subcommand, ' ');
    setting.incidental |= !plainKind;
    Wrapping wrapping{self, wrapper, words, setting};
    // An unknown option may take the next word or not, so both readings go on: (word, operands passed).
    std::vector<std::pair<std::size_t, std::size_t>> readings{{1, 0}};
    const auto branch = [&readings](std::size_t at, std::size_t passed) {
        if (std::ranges::find(readings, std::pair{at, passed}) == readings.end()) {
            readings.emplace_back(at, passed);
        }
    };
    for (std::size_t i = 0; i < readings.size() && spend(readings.size()); ++i) {
        const auto [at, passed] = readings[i];
        if (at >= words.size()) {
            continue;
        }
        const Value& word = words[at];
        const bool begun = passed >= subcommand.size();
        if (word.count == Value::Count::Any && begun && !interprets) {
            doubt("a program whose name is known only at run time", true);
        }
        if (word.shape == "--") {
            branch(at + 1, passed);
        } else if (word.shape.starts_with('-')) {
            for (const std::size_t next : followOption(wrapping, at, begun)) {
                branch(next, passed);
            }
        } else if (!begun) {
            if (word.text == subcommand[passed]) {
                branch(at + 1, passed + 1);
            }
        } else if (passed < subcommand.size() + wrapper.operands) {
            branch(at + 1, passed + 1);
        } else if (isOneOf(found[self].name, "env sudo cross-env") &&
                   word.shape.find('=') != std::string::npos) {
            noteAssignment(word, setting);
            branch(at + 1, passed);
        } else {
            found[self].runs = std::exchange(wrapping.wraps, true) ? found[self].runs : at;
            addWrapped(wrapper, from(words, at), wrapping.placeholder, setting);
            // su takes its -c after the user's name.
            if (wrapper.names.starts_with("su ")) {
                branch(at + 1, passed);
            }
        }
    }
    if (setting.fed &&
        isOneOf(found[self].name, wrapping.wraps ? "su" : "su sudo doas script chroot unshare")) {
        followScriptFile(nullptr, setting);
    }
    found[self].incidental |= wrapping.wraps && plainKind && isUsualProgram(words[0].shape);
    found[self].incidental |= !setting.incidental && words.size() == 1 && words[0].text == "exec";
}

} // namespace nodgate::shell
