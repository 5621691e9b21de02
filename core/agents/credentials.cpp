#include "core/agents/credentials.h"

#include "core/agents/sections.h"
#include "core/base/text.h"

#include <algorithm>

namespace nodgate::agents {
namespace {

std::string credentialText(const yaml::Node& node) {
    return node ? node.string() : std::string();
}

std::vector<std::string> lowerCaseItems(const yaml::Node& list) {
    std::vector<std::string> items = list.strings();
    if (items.empty()) {
        throw list.error(list ? "the list is empty" : "the key is missing", "List at least one.");
    }
    std::ranges::transform(items, items.begin(), toLower);
    return items;
}

std::vector<std::string> loginHosts(const yaml::Node& list) {
    std::vector<std::string> hosts = lowerCaseItems(list);
    for (const std::string& host : hosts) {
        const std::size_t name = host.starts_with("*.") || host.starts_with("?.") ? 2 : 0;
        if (host.size() == name ||
            host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_", name) != std::string::npos) {
            throw list.error(yaml::cited(host) + " is not a host",
                             "Give the name alone, such as api.example.com.");
        }
    }
    return hosts;
}

std::string credentialName(const yaml::Node& node) {
    const std::string& name = node.string();
    if (name.empty() ||
        !std::ranges::all_of(name, [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; })) {
        // The text is not repeated: it may be the secret itself.
        throw node.error("not the name of a variable", "Give a name such as OPENAI_API_KEY, and no value.");
    }
    return name;
}

std::string secureUrl(const yaml::Node& node) {
    if (!node.string().starts_with("https://")) {
        throw node.error("not an https URL", "Tokens travel only over TLS.");
    }
    return node.string();
}

Refresh readRefresh(const yaml::Node& node) {
    node.allowKeys({"url", "token", "expires", "id_token", "stamp", "encoding", "client_id",
                    "client_secret_after", "lock"});
    return {.url = secureUrl(node["url"]),
            .token = node["token"].string(),
            .expires = credentialText(node["expires"]),
            .idToken = credentialText(node["id_token"]),
            .stamp = credentialText(node["stamp"]),
            .form = node["encoding"] && node["encoding"].oneOf({"json", "form"}) == 1,
            .clientId = node["client_id"].string(),
            .clientSecretAfter = credentialText(node["client_secret_after"]),
            .lock = credentialText(node["lock"])};
}

Login readLogin(const yaml::Node& node) {
    node.allowKeys({"name", "hosts", "headers", "unless", "files", "token", "stand_in", "keep", "claims",
                    "closed", "copies", "answers", "paths", "format", "inherit", "environment", "refresh"});
    Login login{{credentialName(node["name"]), loginHosts(node["hosts"]), lowerCaseItems(node["headers"])}};
    login.unless = node["unless"].strings();
    for (const yaml::Node& file : node["files"].items()) {
        if (file.string().find_first_of("/~$") != 0) {
            throw file.error("the path is relative", "Begin it with /, ~/ or a $VARIABLE.");
        }
        login.files.push_back(file.string());
    }
    if (login.files.empty()) {
        throw node["files"].error("no file is named", "List where the agent keeps its login.");
    }
    login.token = node["token"].string();
    if (const yaml::Node standIn = node["stand_in"]) {
        login.standIn = pathBelowHome(standIn, standIn.string());
    }
    login.variables = node["format"] && node["format"].oneOf({"json", "env"}) == 1;
    login.paths = node["paths"].strings();
    login.inherit = node["inherit"].strings();
    login.copies = node["copies"].strings();
    for (const yaml::Node& entry : node["answers"].entries()) {
        if (!entry.key().starts_with("https://")) {
            throw entry.error("not an https URL", "Write the URL, a colon, and the JSON in quotes.");
        }
        login.answers[entry.key()] = entry.string();
    }
    login.keep = node["keep"].strings();
    login.claims = node["claims"].strings();
    for (const yaml::Node& url : node["closed"].items()) {
        login.closed.push_back(secureUrl(url));
    }
    for (const yaml::Node& entry : node["environment"].entries()) {
        login.environment[entry.key()] = entry.string();
    }
    if (node["refresh"]) {
        login.refresh = readRefresh(node["refresh"]);
    }
    return login;
}

/// The texts that a worker needs to read and renew a login.
template <typename AnyLogin>
auto transferredTexts(AnyLogin& login) {
    auto& refresh = login.refresh;
    return std::vector{&login.env,     &login.token,      &refresh.url,
                       &refresh.token, &refresh.expires,  &refresh.idToken,
                       &refresh.stamp, &refresh.clientId, &refresh.clientSecretAfter,
                       &refresh.lock};
}

/// An item that is only a name leaves hosts and headers to the policy.
void readCredentials(const yaml::Node& list, Profile& profile) {
    profile.credentials.clear();
    for (const yaml::Node& item : list.items()) {
        if (!item.isMap()) {
            profile.credentials.push_back({credentialName(item)});
            continue;
        }
        item.allowKeys({"env", "hosts", "headers"});
        profile.credentials.push_back(
            {credentialName(item["env"]), loginHosts(item["hosts"]), lowerCaseItems(item["headers"])});
    }
}

void readLogins(const yaml::Node& list, Profile& profile) {
    profile.logins.clear();
    for (const yaml::Node& item : list.items()) {
        Login login = readLogin(item);
        if (std::ranges::count(profile.logins, login.env, &Login::env) > 0) {
            throw item["name"].error("two logins have this name", "Give each its own.");
        }
        profile.logins.push_back(std::move(login));
    }
}

const Section credentialSections[] = {
    {"credentials", readCredentials},
    {"logins", readLogins},
    {"login", [](const yaml::Node& node, Profile& profile) { profile.login = node.string(); }},
};

} // namespace

Json Login::toJson() const {
    Json texts = Json::array();
    for (const std::string* text : transferredTexts(*this)) {
        texts.push(*text);
    }
    return Json::object({{"texts", texts},
                         {"form", refresh.form},
                         {"variables", variables},
                         {"copies", Json::strings(copies)},
                         {"keep", Json::strings(keep)},
                         {"claims", Json::strings(claims)}});
}

Login Login::fromJson(const Json& json) {
    Login login;
    std::size_t index = 0;
    for (std::string* text : transferredTexts(login)) {
        *text = json["texts"].items().at(index++).str();
    }
    login.refresh.form = json["form"].boolean();
    login.variables = json["variables"].boolean();
    login.copies = json["copies"].toStrings();
    login.keep = json["keep"].toStrings();
    login.claims = json["claims"].toStrings();
    return login;
}

} // namespace nodgate::agents
