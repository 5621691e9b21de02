// What an isolated run gets in place of the user's logins and SSH keys.

#include "app/daemon/credentials/credentials.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "runtimes/layout/home.h"

#include <algorithm>
#include <set>

namespace nodgate::server {
namespace {

/// The user name that goes with a forge's token. Empty for a secret that is none.
std::string_view gitUserFor(std::string_view secret) {
    static constexpr std::pair<std::string_view, std::string_view> users[] = {
        {"GITHUB_TOKEN", "x-access-token"},
        {"GH_TOKEN", "x-access-token"},
        {"GITHUB_ENTERPRISE_TOKEN", "x-access-token"},
        {"GH_ENTERPRISE_TOKEN", "x-access-token"},
        {"GITLAB_TOKEN", "oauth2"},
        {"GL_TOKEN", "oauth2"},
        {"GITEA_TOKEN", "oauth2"},
        {"FORGEJO_TOKEN", "oauth2"},
        {"CODEBERG_TOKEN", "oauth2"},
        {"GIT_TOKEN", "oauth2"},
        {"BITBUCKET_TOKEN", "x-token-auth"}};
    const auto* found =
        std::ranges::find_if(users, [secret](const auto& user) { return user.first == secret; });
    return found == std::end(users) ? "" : found->second;
}

/// A header and not a credential helper, so that git starts no program to log in.
std::string gitSettings(const Plan& plan) {
    std::string text =
        "[include]\n\tpath = /etc/gitconfig\n[ssh]\n\tvariant = ssh\n[core]\n"
        "\tsshCommand = \"echo >&2 'nodgate: SSH cannot leave a run. Use the https:// URL of the repository. "
        "To log in, the policy needs a secret such as GIT_TOKEN for its host.'; false\"\n";
    std::set<std::string> forges{"bitbucket.org", "codeberg.org", "github.com", "gitlab.com"};
    std::set<std::string> served;
    for (const BoundSecret& secret : plan.secrets) {
        const std::string user(gitUserFor(secret.env));
        for (const std::string& pattern : secret.hosts) {
            const std::string host = replaced(pattern, "?", "*");
            if (user.empty() || host == "*" || !served.insert(host).second) {
                continue;
            }
            text += join({"[http \"https://", host, "/\"]\n\textraHeader = Authorization: Basic ",
                          toBase64(join({user, secret.placeholder}, ":")), "\n"},
                         "");
            if (!host.starts_with('*')) {
                forges.insert(host);
            }
        }
    }
    for (const std::string& host : forges) {
        text += replaced("[url \"https://HOST/\"]\n\tinsteadOf = git@HOST:\n\tinsteadOf = ssh://git@HOST/\n"
                         "\tinsteadOf = ssh://git@HOST:22/\n",
                         "HOST", host);
    }
    return text;
}

} // namespace

void placeCredentials(const Plan& plan, const runtime::Launch& launch, runtime::Environment& environment) {
    if (launch.freshHome.empty()) {
        return;
    }
    writeFile(launch.trustFile.parent_path() / "gitconfig", gitSettings(plan), 0644);
    environment["GIT_CONFIG_SYSTEM"] = launch.trustFileInside.parent_path() / "gitconfig";
    // A question for a password would only hang the agent.
    environment["GIT_TERMINAL_PROMPT"] = "0";

    std::map<std::string, Json> files;
    const auto isKey = [&plan](const BoundSecret& secret) {
        return std::ranges::count(plan.profile->credentials, secret.env, &agents::Credential::env) > 0;
    };
    // A run that is resumed with a key must not find the stand-in of its earlier login.
    if (plan.profile && std::ranges::any_of(plan.secrets, isKey)) {
        for (const agents::Login& login : plan.profile->logins) {
            runtime::removeFileFromHome(launch.freshHome, login.standIn);
        }
    }
    for (const BoundSecret& secret : plan.secrets) {
        if (!secret.login) {
            continue;
        }
        const agents::Login& login =
            *std::ranges::find(plan.profile->logins, secret.env, &agents::Login::env);
        for (const auto& [name, value] : login.environment) {
            environment[name] = value;
        }
        for (const std::string& name : login.inherit) {
            if (plan.userEnvironment.contains(name)) {
                environment[name] = plan.userEnvironment.at(name);
            }
        }
        if (!login.standIn.empty()) {
            const Json standIn = secret.login->standIn(secret.placeholder);
            for (const auto& [name, member] : standIn.members()) {
                files[login.standIn].set(name, member);
            }
        }
    }
    for (const auto& [name, content] : files) {
        // An agent empties its login when it is refused, and the user may have logged in since.
        runtime::removeFileFromHome(launch.freshHome, name);
        runtime::addFileToHome(launch.freshHome, name, content.dump() + "\n");
    }
}

} // namespace nodgate::server
