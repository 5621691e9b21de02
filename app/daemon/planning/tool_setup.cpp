#include "app/daemon/planning/tool_setup.h"

#include "app/daemon/planning/hook_setup.h"
#include "core/policy/containers.h"
#include "runtimes/layout/layout.h"

namespace nodgate::server {

void planTools(Plan& plan, bool wanted) {
    if ((wanted || policy::opensContainers(plan.policy)) && plan.profile) {
        plan.tools =
            planSetup(plan, plan.profile->mcp,
                      plan.profile->title + " gets no MCP server from nodgate, only `nodgate mcp call`: ");
    }
}

void setUpTools(const Plan& plan, const runtime::Launch& launch, const GateAddress& gate,
                runtime::Environment& environment, std::vector<std::string>& command) {
    const fs::path folder = launch.trustFile.parent_path();
    writeFile(folder / "gate", Json::object({{"port", gate.port}, {"token", gate.token}}).dump());
    makePrivateDirectory(folder / "bin");
    const fs::path program = folder / "bin" / "nodgate";
    fs::remove(program);
    if (plan.runtime->isolated()) {
        // The command gate refuses a link to the helper, which it cannot tell from one to /proc/self/exe.
        writeFile(program, "#!" + std::string(runtime::helperInside) + " script\n", 0755);
    } else {
        fs::create_symlink(siblingProgram("nodgate"), program);
    }
    const std::string path = runtime::valueOf(environment, "PATH");
    // A colon would cut the folder's name in two.
    if (const std::string inside = launch.trustFileInside.parent_path() / "bin";
        inside.find(':') == std::string::npos) {
        environment["PATH"] = inside + ":" + (path.empty() ? runtime::systemPath : path);
    }
    if (plan.tools != nullptr) {
        applySetup(plan, *plan.tools, launch, environment, command);
    }
}

} // namespace nodgate::server
