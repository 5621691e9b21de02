#include "core/mcp/pins.h"

#include "core/base/digest.h"
#include "core/base/error.h"
#include "core/base/sorted_json.h"
#include "core/base/text.h"

#include <algorithm>
#include <set>

namespace nodgate::mcp {
namespace {

constexpr int pinsVersion = 1;

/// One line for each value, and for each line of a string: "inputSchema.required[0]: path".
void addLines(const Json& value, const std::string& path, std::vector<std::string>& lines) {
    for (const auto& [key, member] : value.members()) {
        addLines(member, (path.empty() ? "" : path + ".") + elided(key, 64), lines);
    }
    for (std::size_t index = 0; index < value.items().size(); ++index) {
        addLines(value.items()[index], path + "[" + std::to_string(index) + "]", lines);
    }
    if (value.isString()) {
        for (const std::string& line : split(value.str(), '\n')) {
            lines.push_back(revealed(path) + ": \"" + revealed(line) + "\"");
        }
    } else if (value.members().empty() && value.items().empty() && !path.empty()) {
        lines.push_back(revealed(path) + ": " + value.dump());
    }
}

std::vector<std::string> linesOf(const Json& definition) {
    std::vector<std::string> lines;
    addLines(withSortedKeys(definition), {}, lines);
    return lines;
}

} // namespace

std::string definitionDigest(const Json& tool) {
    return sha256Hex(withSortedKeys(tool).dump());
}

std::string definitionDiff(const Json& before, const Json& after) {
    const std::vector<std::string> old = linesOf(before);
    const std::vector<std::string> fresh = linesOf(after);
    // Each line carries its path, so lines can be paired greedily, with no quadratic search.
    std::multiset<std::string_view> coming(fresh.begin(), fresh.end());
    std::string diff;
    std::size_t at = 0;
    for (const std::string& line : old) {
        if (!coming.contains(line)) {
            diff += "- " + line + "\n";
            continue;
        }
        for (bool paired = false; !paired; ++at) {
            paired = fresh[at] == line;
            diff += (paired ? "  " : "+ ") + fresh[at] + "\n";
            coming.erase(coming.find(fresh[at]));
        }
    }
    for (; at < fresh.size(); ++at) {
        diff += "+ " + fresh[at] + "\n";
    }
    return diff;
}

Pins Pins::fromJson(const Json& json) {
    const std::string remedy = "Restore the file, or remove it to pin the tools anew.";
    if (json["version"].integer() != pinsVersion || !json["tools"].isObject()) {
        throw badInput("these are not tool pins of version " + std::to_string(pinsVersion), remedy);
    }
    Pins pins;
    for (const auto& [name, pin] : json["tools"].members()) {
        const Json& definition = pin["definition"];
        if (definition["name"].str() != name || definitionDigest(definition) != pin["digest"].str()) {
            throw badInput("the pin of " + revealed(elided(name, 64)) + " does not match its digest", remedy);
        }
        pins.pin(definition);
    }
    return pins;
}

Json Pins::toJson() const {
    Json::Object tools;
    for (const auto& [name, definition] : m_tools) {
        tools.emplace_back(
            name, Json::object({{"digest", definitionDigest(definition)}, {"definition", definition}}));
    }
    return Json::object({{"version", pinsVersion}, {"tools", std::move(tools)}});
}

const Json* Pins::find(const std::string& name) const {
    const auto found = m_tools.find(name);
    return found == m_tools.end() ? nullptr : &found->second;
}

void Pins::pin(const Json& definition) {
    m_tools[definition["name"].str()] = withSortedKeys(definition);
}

} // namespace nodgate::mcp
