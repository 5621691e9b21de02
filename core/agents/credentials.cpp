#include "core/agents/credentials.h"

#include "core/base/text.h"
#include "core/yaml/yaml.h"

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
                    "closed", "environment", "refresh"});
    Login login{
        {credentialName(node["name"]), lowerCaseItems(node["hosts"]), lowerCaseItems(node["headers"])}};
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
    login.standIn = credentialText(node["stand_in"]);
    if (login.standIn.starts_with('/') || login.standIn.starts_with('~') ||
        login.standIn.find("..") != std::string::npos) {
        throw node["stand_in"].error("the path leaves the run's home", "Write it like .codex/auth.json.");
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

} // namespace

Json Login::toJson() const {
    Json texts = Json::array();
    for (const std::string* text : transferredTexts(*this)) {
        texts.push(*text);
    }
    return Json::object({{"texts", texts},
                         {"form", refresh.form},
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
    login.keep = json["keep"].toStrings();
    login.claims = json["claims"].toStrings();
    return login;
}

std::vector<Credential> readCredentials(const yaml::Node& list) {
    std::vector<Credential> credentials;
    for (const yaml::Node& item : list.items()) {
        if (!item.isMap()) {
            credentials.push_back({credentialName(item)});
            continue;
        }
        item.allowKeys({"env", "hosts", "headers"});
        credentials.push_back(
            {credentialName(item["env"]), lowerCaseItems(item["hosts"]), lowerCaseItems(item["headers"])});
    }
    return credentials;
}

std::vector<Login> readLogins(const yaml::Node& list) {
    std::vector<Login> logins;
    for (const yaml::Node& item : list.items()) {
        logins.push_back(readLogin(item));
    }
    return logins;
}

} // namespace nodgate::agents
