#include "core/skills/needs.h"

#include "core/base/text.h"
#include "core/policy/fields.h"
#include "core/yaml/version.h"

#include <algorithm>

namespace nodgate::skills {
namespace {

namespace field = policy::field;

constexpr std::size_t mostNeedsInList = 100;
constexpr std::size_t mostPartsOfHost = 10;

template <typename Read>
Json listOf(const yaml::Node& node, Read read, std::size_t most = mostNeedsInList) {
    const std::vector<yaml::Node> items = node.items();
    if (items.size() > most) {
        throw node.error("the list is past the limit of " + std::to_string(most) + " items", "Shorten it.");
    }
    Json list = Json::array();
    for (const yaml::Node& item : items) {
        list.push(read(item));
    }
    return list;
}

Json neededHost(const yaml::Node& node) {
    if (!node.isMap()) {
        return Json::object({{"host", field::hostPattern(node)},
                             {"ports", Json::array()},
                             {"methods", Json::array()},
                             {"paths", Json::array()}});
    }
    node.allowKeys({"host", "ports", "methods", "paths"});
    return Json::object({{"host", field::hostPattern(node["host"])},
                         {"ports", listOf(node["ports"], field::port, mostPartsOfHost)},
                         {"methods", listOf(node["methods"], field::method, mostPartsOfHost)},
                         {"paths", listOf(node["paths"], field::pathPattern, mostPartsOfHost)}});
}

std::string neededPath(const yaml::Node& node) {
    const std::string text = field::text(node);
    if (!text.starts_with('/') && !text.starts_with("~/")) {
        throw node.error(yaml::cited(text) + " is a relative path",
                         "Begin it with / or ~/. The workspace and the skill's own files need no entry.");
    }
    return field::filePath(node, "/");
}

bool isOnlyComments(std::string_view text) {
    return std::ranges::all_of(split(cleanText(text), '\n'), [](const std::string& line) {
        return trimmed(line).empty() || trimmed(line).starts_with('#');
    });
}

} // namespace

Json readNeeds(std::string_view text, const std::string& file) {
    const yaml::Node root = yaml::Node::parse(isOnlyComments(text) ? "{}" : text, file);
    yaml::requireFirstVersion(root);
    root.allowKeys({"version", "hosts", "commands", "tools", "secrets", "files"});
    const yaml::Node files = root["files"];
    files.allowKeys({"read", "write"});
    return Json::object({{"hosts", listOf(root["hosts"], neededHost)},
                         {"commands", listOf(root["commands"], field::text)},
                         {"tools", listOf(root["tools"], field::text)},
                         {"secrets", listOf(root["secrets"], field::variableName)},
                         {"files", Json::object({{"read", listOf(files["read"], neededPath)},
                                                 {"write", listOf(files["write"], neededPath)}})}});
}

} // namespace nodgate::skills
