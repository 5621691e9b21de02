#include "runtimes/container/devcontainer.h"

#include "core/base/error.h"
#include "core/base/jsonc.h"
#include "core/base/text.h"

#include <algorithm>
#include <array>

namespace nodgate::runtime {
namespace {

/// A command is a shell line, or a list of words.
std::string shellLine(const Json& command) {
    if (command.isString() || command.isNull()) {
        return command.str();
    }
    if (!command.isArray() || !std::ranges::all_of(command.items(), &Json::isString)) {
        throw badInput("postCreateCommand is neither a string nor a list of strings");
    }
    std::vector<std::string> words = command.toStrings();
    for (std::string& word : words) {
        word = shellQuoted(word);
    }
    return join(words, " ");
}

/// Named commands run one after another, until one fails.
std::string setupFrom(const Json& command) {
    if (!command.isObject()) {
        return shellLine(command);
    }
    std::vector<std::string> steps;
    for (const auto& member : command.members()) {
        if (const std::string line = shellLine(member.second); !trimmed(line).empty()) {
            steps.push_back("(" + line + "\n)");
        }
    }
    return join(steps, " && ");
}

void takeVariables(DevContainer& result, const Json& variables) {
    if (!variables.isObject() && !variables.isNull()) {
        throw badInput("containerEnv is not an object");
    }
    for (const auto& [name, value] : variables.members()) {
        // "${localEnv:NAME}" would hand the user's secrets to the repository.
        if (!value.isString() || value.str().find("${") != std::string::npos || name.empty() ||
            name.find('=') != std::string::npos) {
            result.ignored.push_back("containerEnv." + name);
        } else {
            result.variables[name] = value.str();
        }
    }
}

DevContainer settingsFrom(const Json& file) {
    if (!file.isObject()) {
        throw badInput("it is not a JSON object");
    }
    DevContainer result{.image = file["image"].str(), .setup = setupFrom(file["postCreateCommand"])};
    takeVariables(result, file["containerEnv"]);
    // The last three say nothing about the container.
    constexpr std::array known{"image", "containerEnv", "postCreateCommand",
                               "name",  "$schema",      "customizations"};
    for (const auto& member : file.members()) {
        if (std::ranges::find(known, member.first) == known.end()) {
            result.ignored.push_back(member.first);
        }
    }
    return result;
}

fs::path repositoryTop(const fs::path& folder) {
    std::error_code ignored;
    for (fs::path top = folder; top.has_relative_path(); top = top.parent_path()) {
        if (fs::exists(top / ".git", ignored)) {
            return top;
        }
    }
    return folder;
}

} // namespace

std::optional<fs::path> DevContainer::find(const fs::path& folder) {
    const fs::path start = fs::canonical(folder);
    const fs::path top = repositoryTop(start);
    for (const fs::path& base : {start, top}) {
        for (const char* name : {".devcontainer/devcontainer.json", ".devcontainer.json"}) {
            std::error_code missing;
            const fs::path real = fs::canonical(base / name, missing);
            if (missing) {
                continue;
            }
            if (!isWithin(real, top) || !fs::is_regular_file(real)) {
                throw badInput((base / name).string() + " is not a file inside the repository",
                               "Replace it with one, or name an image with --image.");
            }
            return base / name;
        }
    }
    return std::nullopt;
}

DevContainer DevContainer::parse(std::string_view bytes, const std::string& name) {
    DevContainer result;
    try {
        result = settingsFrom(Json::parse(withoutComments(cleanText(bytes))));
    } catch (const Error& error) {
        throw badInput(name + ": " + error.what(), "Mend the file, or name an image with --image.");
    }
    if (!result.image.empty()) {
        return result;
    }
    for (const char* key : {"build", "dockerFile", "dockerComposeFile"}) {
        if (std::ranges::count(result.ignored, key) > 0) {
            throw cannotStart(name + " makes its container with \"" + key + "\", and nodgate builds no image",
                              "Build it yourself, as with `podman build -t NAME .devcontainer`, and add "
                              "--image NAME.");
        }
    }
    throw cannotStart(name + " names no image", "Give it an \"image\", or name one with --image.");
}

} // namespace nodgate::runtime
