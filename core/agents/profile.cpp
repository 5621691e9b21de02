#include "core/agents/profile.h"

#include "core/base/json.h"
#include "core/base/text.h"

namespace nodgate::agents {
namespace {

std::string escapedForJson(std::string_view text) {
    const std::string quoted = Json(text).dump();
    return quoted.substr(1, quoted.size() - 2);
}

/// Fills in each "{KIND:NAME|NAME}" with the end of the first placeholder that the run has. Where it has
/// none, the place is left empty and the result is false.
bool fillIn(std::string& text, std::string_view opening, std::size_t longest,
            const std::map<std::string, std::string>& placeholders) {
    bool complete = true;
    for (std::size_t at = text.find(opening); at != std::string::npos; at = text.find(opening, at)) {
        const std::size_t end = text.find('}', at);
        if (end == std::string::npos) {
            break;
        }
        std::string value;
        for (const std::string& name :
             split(text.substr(at + opening.size(), end - at - opening.size()), '|')) {
            value = value.empty() && placeholders.contains(name) ? placeholders.at(name) : value;
        }
        complete = complete && !value.empty();
        value = escapedForJson(value.substr(value.size() - std::min(value.size(), longest)));
        text.replace(at, end + 1 - at, value);
        at += value.size();
    }
    return complete;
}

} // namespace

std::vector<std::string> Profile::commandFor(const Start& start) const {
    std::vector<std::string> command{program};
    const auto append = [&command](bool wanted, const std::vector<std::string>& words) {
        command.insert(command.end(), words.begin(), wanted ? words.end() : words.begin());
    };
    append(true, start.headless ? headlessArguments : interactiveArguments);
    append(start.isolated, isolatedArguments);
    for (const std::string& folder : start.folders) {
        for (const std::string& word : folderArguments) {
            command.push_back(replaced(word, "{folder}", folder));
        }
    }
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
    constexpr std::size_t tailSize = 20;
    std::map<std::string, std::string> files;
    for (auto [path, content] : home) {
        fillIn(content, "{tail:", tailSize, placeholders);
        if (fillIn(content, "{placeholder:", std::string::npos, placeholders)) {
            files[path] = replaced(content, "{directory}", escapedForJson(directory.native()));
        }
    }
    return files;
}

} // namespace nodgate::agents
