#include "core/skills/front_matter.h"

#include "core/base/text.h"
#include "core/yaml/yaml.h"

#include <algorithm>

namespace nodgate::skills {
namespace {

using Lines = std::vector<std::string>;

constexpr std::size_t longestName = 64;
constexpr std::size_t usualDescription = 1024;
constexpr std::size_t longestDescription = 8192;
constexpr const char* frontMatterRemedy =
    "Begin the file with a line ---, the lines `name: ...` and `description: ...`, and a line ---.";

Lines linesBetweenFences(std::string_view bytes, const std::string& file) {
    const std::string text = replaced(cleanText(bytes.substr(0, yaml::maxBytes)), "\u00A0", " ");
    const Lines lines = split(trimmed(text), '\n');
    const auto isFence = [](const std::string& line) {
        return line.starts_with("---") && trimmed(line) == "---";
    };
    if (lines.empty() || !isFence(lines.front())) {
        throw badInput(file + " has no front matter", frontMatterRemedy);
    }
    const auto end = std::find_if(lines.begin() + 1, lines.end(), isFence);
    if (end == lines.end()) {
        throw badInput(file + ": the front matter does not end within 1 MiB", frontMatterRemedy);
    }
    return {lines.begin() + 1, end};
}

/// The key's own line from its colon on, and the indented ones after it.
Lines linesOfKey(const Lines& lines, const std::string& key) {
    auto line = std::ranges::find_if(lines, [&key](const std::string& each) {
        const std::size_t colon = each.find(':');
        return colon != std::string::npos && !each.starts_with(' ') &&
               equalsIgnoringCase(trimmed(each.substr(0, colon)), key);
    });
    Lines own;
    if (line != lines.end()) {
        own.push_back(line->substr(line->find(':') + 1));
        for (++line; line != lines.end() && line->find_first_not_of(" \t") != 0; ++line) {
            own.push_back(*line);
        }
    }
    return own;
}

std::optional<std::string> yamlValue(const std::string& text, const std::string& key) {
    try {
        return yaml::Node::parse(text, "")[key].string();
    } catch (const Error&) {
        return std::nullopt;
    }
}

/// "description: Use when: ..." is not YAML, yet common. Such a value is taken as it stands.
std::string valueOfKey(const Lines& lines, const std::string& key) {
    std::optional<std::string> value = yamlValue(join(lines, "\n"), key);
    const std::string own = join(linesOfKey(lines, key), "\n");
    if (!value) {
        value = yamlValue(key + ": " + own, key);
    }
    Lines words = split(replaced(replaced(value.value_or(own), "\n", " "), "\t", " "), ' ');
    std::erase(words, "");
    return join(words, " ");
}

} // namespace

std::string canonicalName(std::string_view name) {
    std::string canonical = toLower(name);
    std::ranges::replace_if(
        canonical, [](char c) { return (c < 'a' || c > 'z') && (c < '0' || c > '9'); }, '-');
    Lines words = split(canonical, '-');
    std::erase(words, "");
    return join(words, "-");
}

FrontMatter readFrontMatter(std::string_view bytes, const std::string& file, std::string_view folderName) {
    const Lines lines = linesBetweenFences(bytes, file);
    const std::string written = valueOfKey(lines, "name");
    FrontMatter front{canonicalName(written.empty() ? folderName : written),
                      valueOfKey(lines, "description")};
    if (front.name.empty() || front.name.size() > longestName) {
        throw badInput(file + ": the name " + yaml::cited(written) + " cannot name a folder",
                       "Use 1 to 64 lower-case letters from a to z, digits and hyphens.");
    }
    if (front.description.empty()) {
        throw badInput(file + " has no description", frontMatterRemedy);
    }
    if (front.description.size() > longestDescription) {
        throw badInput(file + ": the description is past the limit of 8 KiB", "Move detail into the body.");
    }
    if (front.name != written) {
        front.warnings.push_back("Some agents skip a skill whose name is missing or has more than lower-case "
                                 "letters, digits and hyphens. Write `name: " +
                                 front.name + "`.");
    }
    if (front.description.size() > usualDescription) {
        front.warnings.emplace_back("Some agents cut or skip a description of more than 1024 characters.");
    }
    return front;
}

} // namespace nodgate::skills
