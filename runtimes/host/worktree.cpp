#include "runtimes/host/worktree.h"

#include <pwd.h>
#include <unistd.h>

#include <array>

namespace nodgate::runtime {
namespace {

bool accountHasFullName() {
    passwd account{};
    passwd* found = nullptr;
    std::array<char, 4096> texts{};
    ::getpwuid_r(::geteuid(), &account, texts.data(), texts.size(), &found);
    return found != nullptr && found->pw_gecos != nullptr && *found->pw_gecos != '\0' &&
           *found->pw_gecos != ',';
}

} // namespace

std::string Worktree::description() const {
    return "A git worktree of its own, with your files and network. The policy holds only while the agent "
           "plays along.";
}

Control Worktree::filesControl() const {
    return {"files", "Files", Control::Level::Cooperative,
            "The agent starts in a worktree of its own, but can read and write everything that you can."};
}

Launch Worktree::prepare(const Request& request) const {
    Launch launch = Host::prepare(request);
    // Git sets these for its hooks. In a run started from one, they would lead back to the user's checkout.
    for (const char* name : {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}) {
        launch.environment.erase(name);
    }
    // Git falls back on this where the user has set no identity, so that the agent can commit.
    launch.environment.try_emplace("EMAIL", "nodgate@localhost");
    // For the name it falls back on the account's, which may be empty. Any other setting overrides this one.
    if (!accountHasFullName()) {
        const fs::path settings = request.directory / "gitconfig";
        if (launch.environment.try_emplace("GIT_CONFIG_SYSTEM", settings).second) {
            writeFile(settings, "[user]\n\tname = nodgate\n[include]\n\tpath = /etc/gitconfig\n");
        }
    }
    return launch;
}

} // namespace nodgate::runtime
