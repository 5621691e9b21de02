#include "app/cli/attachment.h"
#include "core/base/files.h"
#include "core/base/text.h"
#include "core/templates/templates.h"

#include <cstdio>
#include <unistd.h>

namespace nodgate::cli {
namespace {

void fillFromTemplate(Json& params, const Arguments& arguments) {
    const Json saved = Templates(Paths::fromEnvironment()).named(arguments.value("template"));
    const bool moved =
        arguments.has("runtime") && !equalsIgnoringCase(arguments.value("runtime"), saved["runtime"].str());
    for (const auto& [key, value] : saved.members()) {
        // One agent's arguments are not another's, nor is one runtime's place.
        const bool foreign = key == "command" ? arguments.has("agent")
                                              : moved && (key == "remote" || key == "browser_profile");
        if (isUnset(params[key]) && !foreign) {
            params.set(key, value);
        }
    }
}

Json startParams(const Arguments& arguments) {
    const bool piped = !arguments.has("detach") && !hasTerminal();
    Json params = Json::object({{"repos", Json::strings(arguments.values("repo"))},
                                {"command", Json::strings(arguments.operands)},
                                {"skills", Json::strings(arguments.values("skill"))},
                                {"unattended", arguments.has("unattended")},
                                {"uncommitted", arguments.has("uncommitted")},
                                {"audit", arguments.has("audit")},
                                {"mcp", arguments.has("mcp")},
                                {"headless", piped || arguments.has("unattended")},
                                {"task", arguments.value("task")},
                                {"trace", arguments.has("trace")},
                                {"traceparent", environmentValue("TRACEPARENT")},
                                {"cwd", fs::current_path().string()},
                                {"env", rpc::environmentToJson()}});
    if (piped) {
        params.set("quiet", true);
    }
    for (const char* name : {"runtime", "policy", "agent", "name", "image", "remote", "cpus", "memory",
                             "setup", "persistence", "resume", "fork", "message", "identity"}) {
        if (arguments.has(name)) {
            params.set(name, arguments.value(name));
        }
    }
    if (arguments.has("browser-profile")) {
        params.set("browser_profile", arguments.value("browser-profile"));
    }
    for (const char* name : {"copy", "hide", "publish", "cache"}) {
        params.set(name, Json::strings(arguments.values(name)));
    }
    for (const char* name : {"read", "write"}) {
        Json paths = Json::array();
        for (const std::string& path : arguments.values(name)) {
            paths.push(path.starts_with('~') ? path : fs::absolute(path).string());
        }
        params.set(name, paths);
    }
    if (arguments.has("template")) {
        fillFromTemplate(params, arguments);
        params.set("headless", piped || params["unattended"].boolean());
    }
    return withTerminalSize(params);
}

bool wantsHidden(const Json& exposed) {
    tell("the agent would be able to read:");
    for (const Json& file : exposed.items()) {
        tell("  " + revealed(file["path"].str() + " (" + file["reason"].str() + ")"));
    }
    std::fputs("Hide them from this run? [Y/n] ", stderr);
    std::string answer(64, '\0');
    answer.resize(std::max<ssize_t>(0, ::read(STDIN_FILENO, answer.data(), answer.size())));
    return !toLower(trimmed(answer)).starts_with('n');
}

/// Where nobody can be asked, the run's warnings name the files and the fix.
void offerToHide(rpc::Client& daemon, const Arguments& arguments, Json& params) {
    const bool mayAsk = hasTerminal() && !arguments.has("detach") && !arguments.has("unattended");
    if (arguments.has("resume") || arguments.has("fork") || !(mayAsk || arguments.has("hide-exposed"))) {
        return;
    }
    const Json found = daemon.call("run.preflight", params).head;
    if (!found["exposed"].items().empty() &&
        (arguments.has("hide-exposed") || wantsHidden(found["exposed"]))) {
        for (const Json& pattern : found["fix"].items()) {
            params.set("hide", Json(params["hide"]).push(pattern));
        }
    }
}

int startRun(const Arguments& arguments) {
    Json params = startParams(arguments);
    rpc::Client daemon = connectToStart();
    offerToHide(daemon, arguments, params);
    if (!arguments.has("detach")) {
        holdSignals();
    }
    const Json run = daemon.call("run.start", params).head;
    tellWarnings(run);
    for (const Json& port : run["ports"].items()) {
        tell("the run's port " + port["inside"].dump() + " is at 127.0.0.1:" + port["host"].dump());
    }
    if (arguments.has("detach")) {
        print(run["id"].str() + "\n");
        return 0;
    }
    return attach(daemon, run, Role::Starter);
}

const bool runVerb =
    add({"run",
         "[-- COMMAND...]",
         "Start an agent or any command under supervision",
         {{"agent", "PROFILE", "An agent that `nodgate agents` lists, or a file. COMMAND adds arguments"},
          {"task", "TEXT", "What the agent is to do"},
          {"name", "NAME", "A name to use in place of the run's id"},
          {"template", "NAME", "Settings saved in the window; other options replace its own"},
          {"runtime", "NAME", "sandbox (the default), container, remote, browser, worktree or host"},
          {"policy", "FILE|PRESET", "strict, balanced (the default), open, or a policy file"},
          {"identity", "NAME", "Whom it runs as; by default an identity named for the agent"},
          {"skill", "NAME", "Check and mount a skill that `nodgate skill ls` lists; repeatable"},
          {"detach", nullptr, "Print the run's id and return", 'd'},
          {"unattended", nullptr, "Deny whatever would ask"},
          {"audit", nullptr, "Record the policy's verdicts without enforcing them"},
          {"trace", nullptr, "Begin a W3C trace, unless TRACEPARENT names one to join"},
          {"mcp", nullptr, "Give the agent nodgate's MCP tools, such as send_message"},
          {"repo", "DIR", "A repository to work on, by default the current one; repeatable"},
          {"uncommitted", nullptr, "Start from your uncommitted changes, not from HEAD"},
          {"hide", "PATTERN", "Keep matching files, and their history, from the agent; repeatable"},
          {"hide-exposed", nullptr, "Hide every file that looks secret"},
          {"copy", "PATTERN", "Copy matching ignored files in; repeatable"},
          {"read", "PATH", "Show another path, read-only; repeatable"},
          {"write", "PATH", "Show another path, writable; repeatable"},
          {"setup", "COMMAND", "A shell command that runs inside, before the agent"},
          {"publish", "[HOST:]PORT", "Reach a port of the run on 127.0.0.1; repeatable"},
          {"cache", "NAME|~/PATH", "Keep a package cache, such as npm, between runs; repeatable"},
          {"image", "IMAGE", "The container's image; by default devcontainer.json's"},
          {"cpus", "N", "Limit a container's CPU"},
          {"memory", "SIZE", "Limit a container's memory, like 4g"},
          {"persistence", "KIND", "resumable (the default), or disposable: its files go when it ends"},
          {"resume", "RUN", "Start an ended run again, with its files and settings"},
          {"message", "TEXT", "With --resume: what to tell the agent next"},
          {"fork", "RUN[@CHECKPOINT]", "Start a new run from another's files and settings"},
          {"remote", "TARGET",
           "The other machine, like ssh://HOST, or a browser's CDP address; $NAME reads a variable"},
          {"browser-profile", "NAME", "Keep the browser's cookies and logins under this name"}},
         startRun});

} // namespace
} // namespace nodgate::cli
