#include "core/workspace/secret_files.h"

#include "core/base/text.h"
#include "core/workspace/user_file.h"

#include <algorithm>

namespace nodgate::workspace {
namespace {

using Words = std::initializer_list<std::string_view>;

bool mentionsAny(std::string_view text, Words words) {
    return std::ranges::any_of(words, [text](std::string_view word) { return text.find(word) != text.npos; });
}

bool endsWithAny(std::string_view text, Words endings) {
    return std::ranges::any_of(endings, [text](std::string_view ending) { return text.ends_with(ending); });
}

/// Whether a line gives one of `keys`, or with none any key, a value that is not a variable.
bool assignsValue(const std::string& text, Words keys) {
    return std::ranges::any_of(split(toLower(text), '\n'), [keys](const std::string& whole) {
        const std::string_view line = trimmed(whole);
        const std::size_t sign =
            line.find('=') != line.npos && !line.starts_with('"') ? line.find('=') : line.find(':');
        if (sign == line.npos || line.starts_with('#') || line.starts_with(';')) {
            return false;
        }
        const std::size_t value = line.find_first_not_of(" \t\"',", sign + 1);
        return (keys.size() == 0 || mentionsAny(line.substr(0, sign), keys)) && value != line.npos &&
               !mentionsAny(line.substr(value, 1), {"$", "<", "{"});
    });
}

/// A program that merely names the header has no line that is the header alone.
bool holdsPrivateKey(const std::string& text) {
    return text.starts_with("PuTTY-User-Key-File") ||
           std::ranges::any_of(split(text, '\n'), [](const std::string& whole) {
               const std::string_view line = trimmed(whole);
               return line.starts_with("AGE-SECRET-KEY-") ||
                      (line.starts_with("-----BEGIN ") &&
                       endsWithAny(line, {"PRIVATE KEY-----", "KEY BLOCK-----"}) &&
                       mentionsAny(line, {"PRIVATE"}));
           });
}

bool holdsLogin(const std::string& text) {
    return assignsValue(text, {"token", "password", "secret", "_auth", "\"auth\"", "private_key", "key-data",
                               "api_key", "apikey"});
}

bool isLoginFile(std::string_view path) {
    return endsWithAny(path, {"/.npmrc",
                              "/.yarnrc.yml",
                              "/.pypirc",
                              "/.s3cfg",
                              "/.boto",
                              "/.my.cnf",
                              "/.envrc",
                              "/.dockercfg",
                              "/.docker/config.json",
                              "/.kube/config",
                              "kubeconfig",
                              "/auth.json",
                              "/credentials",
                              "/credentials.toml",
                              "/.terraformrc",
                              ".tfvars",
                              ".tfvars.json",
                              "/secrets.yml",
                              "/secrets.yaml",
                              "/secrets.toml",
                              "/secrets.json"}) ||
           (path.ends_with(".json") &&
            mentionsAny(path.substr(path.rfind('/')), {"credential", "client_secret", "accesstokens"}));
}

bool mayHoldKey(const std::string& name) {
    const bool bare = name.find('.', 1) == std::string::npos || name.ends_with(".txt");
    return endsWithAny(name, {".pem", ".key", ".ppk", ".p8", ".asc", ".priv"}) ||
           (bare &&
            (name.starts_with("id_") || mentionsAny(name, {"key", "rsa", "ed25519", "ecdsa", "secret"})));
}

bool mayBeCloudKey(const std::string& name) {
    // Google names a downloaded key PROJECT-0123456789ab.json.
    const std::size_t dash = name.rfind('-');
    return name.ends_with(".json") &&
           (mentionsAny(name, {"key", "account", "adminsdk", "gcp", "gcloud"}) || name == "sa.json" ||
            (dash != std::string::npos && name.find_first_not_of("0123456789abcdef", dash + 1) == dash + 13));
}

} // namespace

bool isExampleFile(const std::string& path) {
    return mentionsAny(toLower(lastName(path)),
                       {"example", "sample", "template", ".dist", ".tmpl", ".defaults"});
}

std::string whySecret(const std::string& path, const std::function<std::string()>& read) {
    const std::string lower = '/' + toLower(path);
    const std::string name = lastName(lower);
    const auto when = [&path](bool found, const char* reason) {
        return found && !isExampleFile(path) ? reason : "";
    };
    if (endsWithAny(name, {".p12", ".pfx", ".jks", ".keystore", ".kdbx"})) {
        return when(true, "it is a key store");
    }
    if (endsWithAny(name, {".tfstate", ".tfstate.backup"})) {
        return when(true, "Terraform's state holds secrets in the clear");
    }
    if (endsWithAny(lower, {"/.git-credentials", "/.pgpass", "/.vault-token", "/.htpasswd", "/master.key"})) {
        return when(!trimmed(read()).empty(), "it holds credentials");
    }
    if (name.ends_with(".env") || name.starts_with(".env.") || name == ".dev.vars") {
        return when(assignsValue(cleanText(read()), {}), "it is an environment file with values");
    }
    if (name == ".netrc" || name == "_netrc") {
        return when(mentionsAny(read(), {"password"}), "it holds credentials");
    }
    if (isLoginFile(lower)) {
        return when(holdsLogin(cleanText(read())), "it holds credentials");
    }
    if (mayBeCloudKey(name)) {
        return when(mentionsAny(read(), {"PRIVATE KEY-----"}), "it holds a cloud account's key");
    }
    return when(mayHoldKey(name) && holdsPrivateKey(cleanText(read())), "it holds a private key");
}

} // namespace nodgate::workspace
