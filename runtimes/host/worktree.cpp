#include "runtimes/host/worktree.h"

namespace nodgate::runtime {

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
    return launch;
}

} // namespace nodgate::runtime
