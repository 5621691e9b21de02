#include "runtimes/helper/inquiries.h"

#include "core/base/text.h"
#include "runtimes/helper/processes.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <sstream>

namespace nodgate::helper {
namespace {

constexpr std::size_t longestSettings = 256 << 10;

/// As a link in /proc/PID/fd names it; empty where there is none. The addresses are in the table's
/// own form, in which a mapped IPv6 address ends as the IPv4 one does.
std::string socketBetween(const std::string& from, const std::string& to) {
    for (const char* table : {"/proc/net/tcp", "/proc/net/tcp6"}) {
        const std::string rows = fileStart(table, 64 << 20);
        for (auto at = rows.find(from); at != std::string::npos; at = rows.find(from, at + 1)) {
            std::istringstream row(rows.substr(at, 200));
            std::array<std::string, 9> fields;
            for (std::string& field : fields) {
                row >> field;
            }
            if (fields[1].ends_with(to) && fields[8] != "0") {
                return "socket:[" + fields[8] + "]";
            }
        }
    }
    return {};
}

std::vector<std::string> namesIn(const std::string& folder) {
    std::vector<std::string> names;
    std::error_code failed;
    for (fs::directory_iterator entry(folder, failed); !failed && entry != fs::directory_iterator();
         entry.increment(failed)) {
        names.push_back(entry->path().filename());
    }
    return names;
}

/// Of several, the one with the highest number, which is mostly the youngest. 0 for none.
pid_t holderOf(const std::string& socket) {
    std::set<pid_t, std::greater<>> processes;
    for (const std::string& name : socket.empty() ? std::vector<std::string>() : namesIn("/proc")) {
        processes.insert(static_cast<pid_t>(parseInteger(name).value_or(0)));
    }
    const auto found = std::ranges::find_if(processes, [&socket](pid_t process) {
        const std::string folder = procPath(process, "fd/");
        return std::ranges::any_of(
            namesIn(folder), [&](const std::string& name) { return linkTarget(folder + name) == socket; });
    });
    return found != processes.end() ? *found : 0;
}

std::vector<std::string> wordsOf(pid_t process) {
    std::vector<std::string> words = split(fileStart(procPath(process, "cmdline"), 8192), '\0');
    while (!words.empty() && words.back().empty()) {
        words.pop_back();
    }
    // npm, for one, writes a title over its arguments.
    return words.size() == 1 ? split(words.front(), ' ') : words;
}

/// The file that the process's shell would start for a word; empty for none.
std::string fileFor(pid_t process, const std::string& word) {
    const fs::path cwd = linkTarget(procPath(process, "cwd"));
    std::vector<std::string> folders{""};
    for (const std::string& variable : split(fileStart(procPath(process, "environ"), 1 << 20), '\0')) {
        if (variable.starts_with("PATH=") && word.find('/') == std::string::npos) {
            std::ranges::copy(split(variable.substr(5), ':'), std::back_inserter(folders));
        }
    }
    for (const std::string& folder : folders) {
        if (std::error_code ignored; fs::is_regular_file(cwd / folder / word, ignored)) {
            return (cwd / folder / word).lexically_normal();
        }
    }
    return {};
}

bool isInterpreter(const std::string& name) {
    const std::string bare = name.substr(0, name.find_last_not_of("0123456789.") + 1);
    return std::ranges::count(
               std::array{"bash", "bun", "dash", "node", "nodejs", "perl", "php", "python", "ruby"}, bare) >
           0;
}

/// Sets `program`, and `script` and `called` where they are known.
void nameProgram(Json& answer, const std::vector<pid_t>& lineage) {
    const pid_t process = lineage.front();
    const fs::path program = linkTarget(procPath(process, "exe"));
    const std::vector<std::string> words = wordsOf(process);
    const std::string first = words.empty() ? "" : fileFor(process, words.front());
    std::error_code ignored;
    const bool titled = !fs::equivalent(first, program, ignored);
    answer.set("program", program.string()).set("called", titled ? "" : first);
    if (program.filename().string().starts_with("git-remote-http")) {
        // git sends nothing itself. It starts this through a copy of itself in its own folder.
        for (const pid_t ancestor : lineage | std::views::drop(1) | std::views::take(2)) {
            if (const std::string git = linkTarget(procPath(ancestor, "exe")); git.ends_with("/git")) {
                answer.set("called", git);
            }
        }
    } else if (isInterpreter(program.filename()) && titled) {
        answer.set("script", first);
    } else if (isInterpreter(program.filename())) {
        const auto word = std::find_if(words.begin() + 1, words.end(), [](const std::string& each) {
            return !each.starts_with('-') || each == "-c" || each == "-e";
        });
        if (word != words.end() && !word->starts_with('-')) {
            answer.set("script", word[-1] == "-m" ? *word : fileFor(process, *word));
        }
    }
}

/// Also sets `head`, which names the branch.
std::string gitSettingsIn(const fs::path& folder, std::string& head) {
    fs::path store = folder / ".git";
    // A linked work tree names its store, which names the one that holds the settings.
    if (const std::string link = fileStart(store, 4096); link.starts_with("gitdir:")) {
        store = folder / trimmed(link.substr(7));
    }
    head = trimmed(fileStart(store / "HEAD", 4096));
    return fileStart(store / trimmed(fileStart(store / "commondir", 4096)) / "config", longestSettings);
}

} // namespace

Json answerOwner(const Json& inquiry) {
    Json answer = Json::object();
    Json ended = Json::array();
    for (const Json& process : inquiry["watched"].items()) {
        if (!isAlive(process)) {
            ended.push(process);
        }
    }
    const pid_t holder = holderOf(socketBetween(inquiry["from"].str(), inquiry["to"].str()));
    const Json lineage = holder != 0 ? lineageOf(holder) : Json();
    std::vector<pid_t> numbers;
    Json commands = Json::array();
    for (const Json& process : lineage.items()) {
        numbers.push_back(static_cast<pid_t>(process.items().front().integer()));
        commands.push(inquiry["commands"].boolean() ? Json::strings(wordsOf(numbers.back())) : Json());
    }
    if (!numbers.empty()) {
        nameProgram(answer, numbers);
    }
    return answer.set("lineage", lineage).set("commands", commands).set("ended", ended);
}

Json answerSettings(const Json& inquiry) {
    std::string git;
    std::string head;
    std::string npm;
    for (fs::path folder = fs::path(inquiry["folder"].str()).lexically_normal(); folder.has_relative_path();
         folder = folder.parent_path()) {
        git = git.empty() ? gitSettingsIn(folder, head) : git;
        npm = npm.empty() ? fileStart(folder / ".npmrc", longestSettings) : npm;
    }
    return Json::object({{"git", git}, {"head", head}, {"npm", npm}});
}

} // namespace nodgate::helper
