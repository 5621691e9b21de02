#include "runtimes/helper/tool_words.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/toolserver/wire.h"

#include <algorithm>

namespace nodgate::helper {

std::optional<std::string> takeOption(std::vector<std::string>& words, const std::string& name) {
    for (auto word = words.begin(); word != words.end(); ++word) {
        const bool joined = word->starts_with(name + "=");
        if (joined || (*word == name && word + 1 != words.end())) {
            std::string value = joined ? word->substr(name.size() + 1) : word[1];
            words.erase(word, word + (joined ? 1 : 2));
            return value;
        }
    }
    return std::nullopt;
}

Json argumentsIn(const std::vector<std::string>& words, const FileReader& contentOf) {
    Json arguments = Json::object();
    for (const std::string& word : words) {
        const std::size_t cut = word.find_first_of("=@");
        if (cut == std::string::npos || arguments.has(word.substr(0, cut))) {
            throw badInput("\"" + elided(word, 64) + "\" names no argument, or one that is given already",
                           "Write NAME=VALUE or NAME@FILE, and quote a value that has spaces.");
        }
        const std::string value = word[cut] == '=' ? word.substr(cut + 1) : contentOf(word.substr(cut + 1));
        if (value.size() <= toolserver::maxLineBytes && Json::parse(Json(value).dump()).str() != value) {
            throw badInput(word.substr(0, cut) + " is not text in UTF-8",
                           "Convert it, or encode it with base64.");
        }
        arguments.set(word.substr(0, cut), value);
    }
    return arguments;
}

std::string partOf(const Json& result, const std::string& path) {
    const Json* part = &result;
    for (const std::string& step : split(path, '.')) {
        const auto index = static_cast<std::size_t>(parseInteger(step).value_or(-1));
        if (!part->has(step) && index >= part->items().size()) {
            // In full, since it may hold messages that cannot be read again.
            throw refused("the result has no " + path, "It is " + result.dump());
        }
        part = part->has(step) ? &(*part)[step] : &part->items()[index];
    }
    return part->isString() ? part->str() : part->dump();
}

void limitToPrinted(std::vector<std::string>& words, const std::string& path) {
    const std::vector<std::string> steps = split(path, '.');
    const auto index = steps.size() > 1 && steps[0] == "messages" ? parseInteger(steps[1]) : std::nullopt;
    if (index && *index < INT32_MAX && !words.empty() && words.front() == "read_messages" &&
        std::ranges::none_of(words, [](const std::string& word) { return word.starts_with("limit"); })) {
        words.push_back("limit=" + std::to_string(*index + 1));
    }
}

} // namespace nodgate::helper
