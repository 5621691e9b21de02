#include "app/gui/timeline/rule_proposal.h"

#include "core/base/text.h"

#include <algorithm>

namespace nodgate::gui {
namespace {

/// A pattern's own characters in an agent's words would make the rule wider than it looks.
bool isPlainName(std::string_view text) {
    return !text.empty() && std::ranges::all_of(text, [](unsigned char byte) {
        return std::isalnum(byte) != 0 ||
               std::string_view("._-/: ").find(static_cast<char>(byte)) != std::string_view::npos;
    });
}

Json sectionWith(const char* section, Json rule) {
    return Json::object({{section, Json::object({{"rules", Json::array({rule.set("verdict", "allow")})}})}});
}

std::string authorityOf(const Json& receipt) {
    const std::string& url = receipt["detail"]["url"].str();
    const std::size_t scheme = url.find("://");
    return scheme == std::string::npos
               ? receipt["detail"]["host"].str()
               : url.substr(scheme + 3, url.find_first_of("/?", scheme + 3) - scheme - 3);
}

Json networkRuleFor(const Json& receipt) {
    const Json& detail = receipt["detail"];
    const std::string host = hostOfReceipt(receipt);
    Json rule = Json::object({{"host", host}});
    const std::string authority = authorityOf(receipt);
    if (const auto port = parseInteger(authority.substr(authority.rfind(':') + 1));
        port && authority != host) {
        rule.set("ports", Json::array({*port}));
    }
    const auto git = std::ranges::find(detail["operations"].items(), "git",
                                       [](const Json& each) { return each["kind"].str(); });
    if (detail["url"].str().starts_with("postgres:")) {
        rule.set("protocol", "postgres");
    } else if (git != detail["operations"].items().end()) {
        rule.set("git", Json::array({(*git)["name"]}));
    } else if (isPlainName(detail["method"].str())) {
        rule.set("methods", Json::array({detail["method"]}));
    }
    return isPlainName(host) ? sectionWith("network", rule) : Json();
}

Json commandRuleFor(const Json& detail) {
    std::vector<std::string> words = split(detail["command"].str(), ' ');
    words.resize(std::min<std::size_t>(
        words.size(), words.size() > 1 && isPlainName(words[1]) && words[1][0] != '-' ? 2 : 1));
    const std::string match =
        detail["matches"].items().empty() ? join(words, " ") : detail["matches"].items().front().str();
    return isPlainName(match) ? sectionWith("commands", Json::object({{"match", match}})) : Json();
}

Json messageRuleFor(const Json& detail) {
    const bool sent = detail["direction"].str() == "out";
    const Json& peer = detail[sent ? "to" : "from"];
    return isPlainName(peer.str())
               ? sectionWith("messages",
                             Json::object({{"direction", sent ? "send" : "receive"}, {"peer", peer}}))
               : Json();
}

Json browserRuleFor(const Json& receipt) {
    const std::string host = hostOfReceipt(receipt);
    const Json& action = receipt["detail"]["action"];
    return isPlainName(host) && isPlainName(action.str())
               ? sectionWith("browser", Json::object({{"host", host}, {"actions", Json::array({action})}}))
               : Json();
}

Json containerRuleFor(const Json& detail) {
    return isPlainName(detail["host"].str()) && isPlainName(detail["command"].str())
               ? sectionWith("containers", Json::object({{"container", detail["host"]},
                                                         {"match", detail["command"]},
                                                         {"exact", true}}))
               : Json();
}

Json exemptionFor(const Json& receipt) {
    Json ids = Json::array();
    for (const Json& finding : receipt["detail"]["findings"].items()) {
        if (finding["kind"].str() == "canary" || !isPlainName(finding["id"].str())) {
            return {};
        }
        ids.push(finding["id"]);
    }
    const Json exemption =
        Json::object({{"hosts", Json::array({hostOfReceipt(receipt)})}, {"findings", ids}});
    return isPlainName(hostOfReceipt(receipt)) && !ids.items().empty()
               ? Json::object({{"inspect", Json::object({{"exempt", Json::array({exemption})}})}})
               : Json();
}

} // namespace

std::string hostOfReceipt(const Json& receipt) {
    const std::string authority = authorityOf(receipt);
    return authority.starts_with('[') ? authority.substr(1, authority.find(']') - 1)
                                      : authority.substr(0, authority.find(':'));
}

Json ruleAllowing(const Json& receipt) {
    const Json& detail = receipt["detail"];
    const std::string& verdict = receipt["verdict"].str();
    // No rule of the run's own lifts a ceiling.
    if ((verdict != "deny" && verdict != "ask" && !detail.has("would")) ||
        receipt["rule"].str().starts_with("ceiling ")) {
        return {};
    }
    // An inherited rule's name begins with its policy's, and a colon.
    const std::string rule = receipt["rule"].str().substr(receipt["rule"].str().rfind(':') + 1);
    const Json operation =
        detail["operations"].items().empty() ? Json() : detail["operations"].items().front();
    if (rule.starts_with("network.") && !rule.starts_with("network.limits")) {
        return networkRuleFor(receipt);
    }
    if (rule.starts_with("commands.")) {
        return commandRuleFor(detail);
    }
    if (rule.starts_with("edits.") && std::ranges::all_of(detail["paths"].toStrings(), isPlainName)) {
        return sectionWith("edits", Json::object({{"paths", detail["paths"]}}));
    }
    if (rule.starts_with("tools.") && isPlainName(operation["name"].str())) {
        return sectionWith("tools", Json::object({{"tool", operation["name"]}}));
    }
    if (rule.starts_with("sql.") && isPlainName(operation["name"].str())) {
        return sectionWith("sql", Json::object({{"statements", Json::array({operation["name"]})}}));
    }
    if (rule == "messages.default" || rule.starts_with("messages.rules")) {
        return messageRuleFor(detail);
    }
    if (rule.starts_with("browser.")) {
        return browserRuleFor(receipt);
    }
    if (rule == "containers.default" || rule.starts_with("containers.rules")) {
        return containerRuleFor(detail);
    }
    return rule.starts_with("inspect.") ? exemptionFor(receipt) : Json();
}

} // namespace nodgate::gui
