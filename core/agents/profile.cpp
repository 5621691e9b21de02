#include "core/agents/profile.h"

#include "core/base/json.h"
#include "core/base/text.h"

namespace nodgate::agents {
namespace {

std::string escapedForJson(std::string_view text) {
    const std::string quoted = Json(text).dump();
    return quoted.substr(1, quoted.size() - 2);
}

/// A credential that the run lacks has an empty tail.
std::string withTails(std::string text, const std::map<std::string, std::string>& placeholders) {
    constexpr std::string_view opening = "{tail:";
    constexpr std::size_t tailSize = 20;
    for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
        const std::size_t end = text.find('}', at);
        if (end == std::string::npos) {
            break;
        }
        const auto found = placeholders.find(text.substr(at + opening.size(), end - at - opening.size()));
        const std::string whole = found == placeholders.end() ? "" : found->second;
        const std::string tail =
            escapedForJson(whole.substr(whole.size() - std::min(whole.size(), tailSize)));
        text.replace(at, end + 1 - at, tail);
        at += tail.size();
    }
    return text;
}

} // namespace

std::vector<std::string> Profile::commandFor(const Start& start) const {
    std::vector<std::string> command{program};
    const auto append = [&command](bool wanted, const std::vector<std::string>& words) {
        command.insert(command.end(), words.begin(), wanted ? words.end() : words.begin());
    };
    append(true, start.headless ? headlessArguments : interactiveArguments);
    append(start.isolated, isolatedArguments);
    append(true, start.extra);
    append(start.resumed, resumeArguments);
    // With nobody to type, a resumed agent needs its task again.
    if (!start.task.empty() && (!start.resumed || start.headless || start.newTask)) {
        const bool differs = start.headless && !headlessTaskArguments.empty();
        for (const std::string& word : differs ? headlessTaskArguments : taskArguments) {
            command.push_back(replaced(word, "{task}", start.task));
        }
    }
    return command;
}

std::map<std::string, std::string>
Profile::homeFiles(const fs::path& directory, const std::map<std::string, std::string>& placeholders) const {
    std::map<std::string, std::string> files = home;
    for (auto& [path, content] : files) {
        content =
            replaced(withTails(content, placeholders), "{directory}", escapedForJson(directory.native()));
    }
    return files;
}

} // namespace nodgate::agents
