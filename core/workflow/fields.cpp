#include "core/workflow/fields.h"

#include "core/base/text.h"
#include "core/grants/grant.h"

#include <algorithm>
#include <set>

namespace nodgate::workflow::field {
namespace {

constexpr std::size_t longestName = 80;
constexpr std::int64_t longestDays = 14;

std::vector<yaml::Node> artifactList(const yaml::Node& node) {
    std::vector<yaml::Node> items = list(node);
    if (items.size() > mostArtifactsOfANode) {
        throw node.error("more than the limit of " + std::to_string(mostArtifactsOfANode),
                         "Pack some into one archive.");
    }
    return items;
}

Input readInput(const yaml::Node& item) {
    Input input{item};
    if (item.isMap()) {
        item.allowKeys({"from", "as", "approved_by"});
        input.approvedBy = texts(item["approved_by"]);
    }
    const std::string& source = text(item.isMap() ? item["from"] : item);
    const std::vector<std::string> parts = split(source, '/');
    if (parts.size() > 1 && (parts[0].empty() || parts[0] == "." || parts[0] == ".." || parts[0] == "~")) {
        input.file = source;
    } else if (parts.size() > 2) {
        throw item.error(yaml::cited(source) + " is no output of a node",
                         "Write NODE/OUTPUT, or begin a file's path with ./");
    } else {
        input.from = parts.size() == 2 ? parts[0] : "";
        input.output = parts.back();
    }
    input.name = name(item.isMap() && item["as"] ? item["as"].string() : parts.back(), item);
    return input;
}

} // namespace

std::vector<yaml::Node> list(const yaml::Node& node) {
    try {
        return node.items();
    } catch (const Error&) {
        return {node};
    }
}

std::vector<std::string> texts(const yaml::Node& node) {
    std::vector<std::string> all;
    for (const yaml::Node& item : list(node)) {
        all.push_back(text(item));
    }
    return all;
}

const std::string& text(const yaml::Node& node) {
    if (trimmed(node.string()).empty()) {
        throw node.error("it is empty", "Give a value, or leave the key out.");
    }
    return node.string();
}

std::string name(const std::string& written, const yaml::Node& place) {
    const auto plain = [](unsigned char byte) {
        return std::isalnum(byte) != 0 || byte >= 0x80 || byte == '_' || byte == '-' || byte == '.';
    };
    if (written.empty() || written.size() > longestName || !std::ranges::all_of(written, plain) ||
        written.starts_with('.') || written.starts_with('-') || revealed(written) != written) {
        throw place.error(yaml::cited(written) + " cannot be a name",
                          "Use at most " + std::to_string(longestName) +
                              " letters, digits, dots, _ and -, with no dot or - first. An input takes "
                              "another name with `as`.");
    }
    return written;
}

std::int64_t seconds(const yaml::Node& node, std::int64_t least) {
    const std::string written = replaced(toLower(node.string()), " ", "");
    const auto value = parseInteger(written) ? parseInteger(written) : grants::parseDuration(written);
    if (!value || *value < least || *value > longestDays * 24 * 3600) {
        throw node.error("expected a time from " + std::to_string(least) + "s to " +
                             std::to_string(longestDays) + "d, found " + yaml::cited(node.string()),
                         "Write it like 90s, 10m or 1h30m.");
    }
    return *value;
}

std::vector<Input> inputs(const yaml::Node& node) {
    std::vector<Input> all;
    std::set<std::string> taken{approvalsName};
    for (const yaml::Node& item : artifactList(node)) {
        all.push_back(readInput(item));
        if (!taken.insert(toLower(all.back().name)).second) {
            throw item.error("the name " + all.back().name + " is taken",
                             "Give it another: {from: NODE/OUTPUT, as: NAME}.");
        }
    }
    return all;
}

std::vector<std::string> outputs(const yaml::Node& node) {
    std::vector<std::string> all;
    std::set<std::string> taken;
    for (const yaml::Node& item : artifactList(node)) {
        all.push_back(name(item.string(), item));
        if (!taken.insert(toLower(all.back())).second) {
            throw item.error(all.back() + " is listed twice", "Remove one.");
        }
    }
    return all;
}

} // namespace nodgate::workflow::field
