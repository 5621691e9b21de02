#include "app/cli/attachment.h"
#include "core/base/files.h"

namespace nodgate::cli {
namespace {

int startRun(const Arguments& arguments) {
    const bool detached = arguments.has("detach");
    const bool piped = !detached && !hasTerminal();
    Json params = Json::object({{"repos", Json::strings(arguments.values("repo"))},
                                {"command", Json::strings(arguments.operands)},
                                {"unattended", arguments.has("unattended")},
                                {"headless", piped || arguments.has("unattended")},
                                {"echo", !piped},
                                {"cwd", fs::current_path().string()},
                                {"env", rpc::environmentToJson()}});
    for (const char* name : {"runtime", "policy", "agent", "task", "name", "image", "remote"}) {
        // An unset shell variable must not turn `--policy "$P"` into the default policy.
        if (arguments.has(name) && arguments.value(name).empty() && name != std::string_view("task")) {
            throw badInput(std::string("--") + name + " has an empty value",
                           "Give one, or leave the option out.");
        }
        params.set(name, arguments.value(name));
    }
    rpc::Client daemon = [] {
        try {
            return connect();
        } catch (const Error& error) {
            throw cannotStart(error.what(), error.remedy());
        }
    }();
    const Json run = daemon.call("run.start", withTerminalSize(params)).head;
    tellWarnings(run);
    if (detached) {
        print(run["id"].str() + "\n");
        return 0;
    }
    return attach(daemon, run, Role::Starter);
}

const bool runVerb =
    add({"run",
         "[-- COMMAND...]",
         "Start an agent or any command under supervision",
         {{"runtime", "NAME", "sandbox (the default) or host"},
          {"policy", "FILE|PRESET", "strict, balanced (the default), open, or a policy file"},
          {"repo", "DIR", "The repository to work on; by default the current directory's"},
          {"agent", "PROFILE", "The agent to start: claude. COMMAND then gives further arguments"},
          {"task", "TEXT", "What the agent is to do"},
          {"name", "NAME", "A name to use in place of the run's id"},
          {"image", "IMAGE", "For the container runtime, which this version lacks"},
          {"remote", "TARGET", "For the remote runtime, which this version lacks"},
          {"detach", nullptr, "Print the run's id and return", 'd'},
          {"unattended", nullptr, "Deny whatever would ask"}},
         startRun});

} // namespace
} // namespace nodgate::cli
