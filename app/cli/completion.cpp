#include "app/cli/completion.h"

#include "app/cli/verb.h"
#include "core/agents/profile.h"
#include "core/base/text.h"
#include "core/policy/policy.h"
#include "core/rpc/client.h"
#include "core/rpc/control_socket.h"

#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <utility>

namespace nodgate::cli {
namespace {

bool isPlainChoice(const std::string& word) {
    return !word.empty() && word.find_first_not_of("abcdefghijklmnopqrstuvwxyz.") == std::string::npos;
}

/// The values in a help such as "sandbox (the default), container or host"; none in any other.
std::vector<std::string> choicesInHelp(const std::string& help) {
    const std::string list = replaced(help.substr(0, help.find(':')), " (the default)", "");
    std::vector<std::string> words =
        split(replaced(replaced(replaced(list, ", or ", ","), " or ", ","), ", ", ","), ',');
    return std::ranges::all_of(words, isPlainChoice) ? words : std::vector<std::string>();
}

/// A key press starts no daemon, and does not hang on a stuck one.
Json listedByDaemon(const char* method, const char* member) {
    try {
        if (Fd socket = rpc::connectToDaemon(Paths::fromEnvironment())) {
            std::signal(SIGALRM, [](int) { ::_exit(1); });
            ::alarm(5);
            return rpc::Client(std::move(socket), "cli").call(method).head[member];
        }
    } catch (const Error&) { // The command itself will say what is wrong.
    }
    return Json::array();
}

class Completer {
public:
    explicit Completer(std::string typed) : m_typed(std::move(typed)) {}

    std::string answer() const { return m_shellAdds + "\n" + m_lines; }

    /// The words of commands that follow `group`, which is empty or such as "policy ".
    void offerVerbs(const std::string& group) {
        std::map<std::string, std::string> words;
        for (const auto& [name, verb] : allVerbs()) {
            if (name.starts_with(group)) {
                const std::vector<std::string> rest = split(name.substr(group.size()), ' ');
                std::string& meaning = words[rest.front()];
                meaning += rest.size() == 1 ? verb.summary : (meaning.empty() ? "" : ", ") + rest.back();
            }
        }
        for (const auto& [word, meaning] : words) {
            offer(word, meaning);
        }
    }

    /// `given` are the words between the verb and the one being typed.
    void offerArguments(const Verb& verb, const std::vector<std::string>& given) {
        const bool takesCommand = std::string_view(verb.operands).find("COMMAND") != std::string_view::npos;
        std::size_t position = 0;
        bool readsOptions = true;
        const Option* wantsValue = nullptr;
        for (const std::string& word : given) {
            if (std::exchange(wantsValue, nullptr) != nullptr) {
                continue;
            }
            if (readsOptions && word.starts_with('-')) {
                readsOptions = word != "--";
                wantsValue = valuedOption(verb, word);
            } else {
                ++position;
                readsOptions = readsOptions && !takesCommand;
            }
        }
        if (wantsValue != nullptr) {
            offerValues(verb, *wantsValue);
        } else if (readsOptions && m_typed.starts_with('-')) {
            offerOptions(verb);
        } else if (takesCommand) {
            m_shellAdds = position == 0 ? "commands" : "files";
        } else if (const auto operands = split(verb.operands, ' '); position < operands.size()) {
            offerValues(verb, operands[position]);
        }
    }

    /// Names come from runs and files, so one that a terminal would act on is left out.
    void offer(const std::string& value, const std::string& meaning = {}) {
        if (const std::string word = m_prefix + value;
            !value.empty() && word.starts_with(m_typed) && revealed(word) == word) {
            m_lines += word + "\t" + revealed(meaning) + "\n";
        }
    }

private:
    static const Option* valuedOption(const Verb& verb, const std::string& word) {
        const auto found = std::ranges::find_if(verb.options, [&word](const Option& option) {
            return word == std::string("--") + option.name || word == std::string{'-', option.letter};
        });
        return found != verb.options.end() && found->value != nullptr ? &*found : nullptr;
    }

    void offerOptions(const Verb& verb) {
        if (const std::size_t equals = m_typed.find('='); equals != std::string::npos) {
            m_prefix = m_typed.substr(0, equals + 1);
            if (const Option* option = valuedOption(verb, m_typed.substr(0, equals))) {
                offerValues(verb, *option);
            }
            return;
        }
        for (const Option& option : verb.options) {
            offer(std::string("--") + option.name, option.help);
        }
        offer("--help", "Show the options");
    }

    void offerValues(const Verb& verb, const Option& option) {
        offerValues(verb, option.value);
        for (const std::string& choice : choicesInHelp(option.help)) {
            offer(choice);
        }
    }

    /// `placeholder` is what the help calls the value, such as "FILE|PRESET" or "[RUN]".
    void offerValues(const Verb& verb, const std::string& placeholder) {
        for (const std::string& choice : split(placeholder, '|')) {
            const std::string bare = choice.starts_with('[') ? choice.substr(1) : choice;
            const std::string kind = bare.substr(0, bare.find_first_of("[]."));
            if (isPlainChoice(kind)) {
                offer(kind);
            } else if (kind == "FILE" || kind == "PATH" || kind == "KEY") {
                m_shellAdds = "files";
            } else if (kind == "DIR" || kind == "FOLDER") {
                m_shellAdds = "folders";
            } else {
                offerNames(verb.name, kind);
            }
        }
    }

    void offerNames(std::string_view verb, const std::string& kind) {
        if (kind == "RUN") {
            offerListed("run.list", "runs", "state");
        } else if (kind == "WORKFLOW") {
            offerListed("workflow.list", "workflows", "state");
        } else if (kind == "ID" && (verb == "approve" || verb == "deny")) {
            offerListed("approval.list", "approvals", "summary");
        } else if (kind == "PRESET" || kind == "PROFILE") {
            for (const std::string& name :
                 kind == "PRESET" ? policy::presetNames()
                                  : agents::profileNames(Paths::fromEnvironment().config / "agents")) {
                offer(name);
            }
        }
    }

    void offerListed(const char* method, const char* member, const char* meaning) {
        const Json listed = listedByDaemon(method, member);
        for (const Json& item : listed.items()) {
            offer(item["name"].str(), item[meaning].str());
            if (!m_typed.empty() || item["name"].str().empty()) {
                offer(item["id"].str(), item[meaning].str());
            }
        }
    }

    std::string m_typed;
    std::string m_prefix; ///< Such as "--policy=".
    std::string m_shellAdds = "nothing";
    std::string m_lines;
};

} // namespace

std::string completions(std::vector<std::string> words) {
    if (words.empty()) {
        words.emplace_back();
    }
    Completer completer(words.back());
    const bool isOption = words.back().starts_with('-');
    words.pop_back();
    if (words.empty() && isOption) {
        completer.offer("--help", "List the commands");
        completer.offer("--version", "Print the version");
    } else if (words.size() <= 1) {
        completer.offerVerbs(words.empty() ? "" : words.front() + " ");
    }
    for (const std::ptrdiff_t length : {2, 1}) {
        const auto rest = words.begin() + std::min(length, std::ssize(words));
        if (const auto verb = allVerbs().find(join({words.begin(), rest}, " ")); verb != allVerbs().end()) {
            completer.offerArguments(verb->second, {rest, words.end()});
            break;
        }
    }
    return completer.answer();
}

} // namespace nodgate::cli
