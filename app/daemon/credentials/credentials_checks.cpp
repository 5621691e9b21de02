// What in the user's set-up would undo the brokering of a run's credentials.

#include "app/daemon/credentials/credentials.h"
#include "app/daemon/environment.h"
#include "core/base/text.h"

#include <set>

namespace nodgate::server {

fs::path loginFileOf(const agents::Login& login, const Plan& plan) {
    for (const std::string& file : login.files) {
        if (!file.starts_with('$')) {
            return expandHome(file, plan.userEnvironment);
        }
        const std::size_t slash = std::min(file.find('/'), file.size());
        if (const std::string folder = runtime::valueOf(plan.userEnvironment, file.substr(1, slash - 1));
            !folder.empty()) {
            return plan.settings["cwd"].str() / expandHome(folder + file.substr(slash), plan.userEnvironment);
        }
    }
    return {};
}

std::string mountShowing(const fs::path& file, const Plan& plan) {
    std::error_code missing;
    const fs::path real = fs::canonical(file, missing);
    for (const auto* paths : {&plan.policy.files.read, &plan.policy.files.write}) {
        for (const std::string& path : *paths) {
            const fs::path mounted = fs::canonical(expandHome(path, plan.userEnvironment), missing);
            if (!real.empty() && !mounted.empty() && isWithin(real, mounted)) {
                return path;
            }
        }
    }
    return {};
}

std::string redirection(const Plan& plan) {
    if (!plan.profile) {
        return {};
    }
    for (const agents::Credential& key : plan.profile->credentials) {
        const std::string ending = key.env.substr(0, key.env.find('_')) + "_BASE_URL";
        for (const auto& [name, value] : plan.userEnvironment) {
            if (name.ends_with(ending) && !value.empty() && !plan.profile->environment.contains(name)) {
                return join(
                    {"Your", name, "does not reach the run, so", plan.profile->title,
                     "would go to its usual server. To use another, write a profile: see docs/profiles.md."},
                    " ");
            }
        }
    }
    return {};
}

std::vector<std::string> credentialWarnings(const Plan& plan) {
    if (!plan.runtime->isolated()) {
        return {};
    }
    std::vector<std::string> warnings;
    if (std::string elsewhere = redirection(plan); !elsewhere.empty()) {
        warnings.push_back(std::move(elsewhere));
    }
    if (plan.policy.files.read.empty() && plan.policy.files.write.empty()) {
        return warnings;
    }
    std::set<fs::path> files;
    const auto collect = [&](const agents::Profile& profile) {
        for (const agents::Login& login : profile.logins) {
            files.insert(loginFileOf(login, plan));
        }
    };
    for (const std::string& name : agents::profileNames()) {
        collect(agents::profileNamed(name));
    }
    if (plan.profile) {
        collect(*plan.profile);
    }
    for (const fs::path& file : files) {
        if (const std::string path = mountShowing(file, plan); !path.empty()) {
            warnings.push_back(join({"Mounting ", path, " lets the agent read ", file.string(),
                                     ", which can hold a real login. Name a narrower path."},
                                    ""));
        }
    }
    return warnings;
}

} // namespace nodgate::server
