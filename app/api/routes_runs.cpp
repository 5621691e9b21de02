#include "app/api/routes.h"
#include "core/rpc/typing.h"
#include "core/terminal/plain_text.h"

namespace nodgate::api {
namespace {

constexpr const char* plainText = "text/plain; charset=utf-8";

std::vector<Field> startFields() {
    using enum Field::Type;
    return {
        {"agent", Text, "An agent's profile, by name or file"},
        {"command", Texts, "A program and its arguments, or further arguments for the agent"},
        {"task", Text, "What the agent is to do"},
        {"name", Text, "A name to use in place of the run's id"},
        {"runtime", Text, "sandbox (the default), container, remote, browser, worktree or host"},
        {"remote", Text, "The other machine, such as ssh://HOST; with the browser runtime, a CDP address"},
        {"browser_profile", Text, "The name under which the browser's cookies and logins are kept"},
        {"policy", Text, "A preset or a file; by default balanced"},
        {"repos", Texts, "The repositories to work on; by default cwd"},
        {"skills", Texts, "Skills of the registry to check and mount"},
        {"identity", Text, "The identity that the agent acts as"},
        {"traceparent", Text, "The W3C trace context that the run belongs to"},
        {"unattended", Flag, "Deny whatever would ask"},
        {"headless", Flag, "The agent does its task and ends; by default as unattended"},
        {"audit", Flag, "Record the policy's verdicts without enforcing them"},
        {"uncommitted", Flag, "Start from the uncommitted changes, not from HEAD"},
        {"hide", Texts, "Patterns of files to keep from the agent"},
        {"copy", Texts, "Patterns of ignored files to copy in"},
        {"read", Texts, "Further paths to show, read-only"},
        {"write", Texts, "Further paths to show, writable"},
        {"setup", Text, "A shell command that runs inside, before the agent"},
        {"publish", Texts, "Ports of the run to reach on 127.0.0.1, each [HOST:]PORT"},
        {"cache", Texts, "Package caches to keep between runs"},
        {"image", Text, "The container's image"},
        {"cpus", Text, "A container's limit, such as 2"},
        {"memory", Text, "A container's limit, such as 4g"},
        {"persistence", Text, "resumable (the default) or disposable"},
        {"resume", Text, "An ended run to start again"},
        {"message", Text, "With resume: what to tell the agent next"},
        {"fork", Text, "RUN or RUN@CHECKPOINT, whose files and settings the new run starts from"},
        {"rows", Number, "The terminal's height"},
        {"cols", Number, "The terminal's width"},
        cwdField,
        envField,
    };
}

void startRun(const Route& route, Json& params, Exchange& exchange) {
    params.set("headless", params["headless"].boolean(params["unattended"].boolean()));
    forwardPlaced(route, params, exchange);
}

void sendText(const Route& /*route*/, Json& params, Exchange& exchange) {
    rpc::typeLine(exchange.daemon(), params["run"].str(), params["text"].str());
    exchange.reply(200, Json::object());
}

void sendTranscript(const Route& route, Json& params, Exchange& exchange) {
    terminal::PlainText plain;
    for (rpc::Message page; !(page = exchange.call(route.method, params)).body.empty();) {
        exchange.stream(route.reply, plain.feed(page.body));
        params.set("after", page.head["cursor"]);
    }
    exchange.stream(route.reply, plain.finish());
}

void sendDiff(const Route& route, Json& params, Exchange& exchange) {
    download(route, params.set("review", true), exchange);
}

} // namespace

Routes runRoutes() {
    using enum Field::Type;
    const Field repo{"repo", Text, "Only this one of several repositories"};
    // clang-format off
    return {
        {"GET", "/runs", "listRuns", "Every run, oldest first", "run.list", "Runs"},
        {"POST", "/runs", "startRun", "Start a run; returns once its agent has started", "run.start", "Run",
         startFields(), startRun, 201},
        {"GET", "/runs/{run}", "getRun", "A run, by its id, its name or a prefix of its id", "run.get", "Run"},
        {"DELETE", "/runs/{run}", "removeRun", "Delete an ended run's files and evidence", "run.remove", "Empty",
         {{"force", Flag, "Also where work that was not landed is lost"}}, forwardPlaced},
        {"GET", "/runs/{run}/wait", "waitForRun", "The run once it is sealed, or as it is when time is up",
         "run.wait", "Run", {secondsField}, awaitEnd},
        {"POST", "/runs/{run}/stop", "stopRun", "Stop a run; returns once it is sealed", "run.stop", "Run"},
        {"POST", "/runs/{run}/pause", "pauseRun", "Freeze every process of a run", "run.pause", "Run"},
        {"POST", "/runs/{run}/resume", "resumeRun", "Continue a paused run", "run.resume", "Run"},
        {"POST", "/runs/{run}/send", "sendText", "Type text and Enter in a run's terminal", nullptr, "Empty",
         {{"text", Text, "What to type", true}}, sendText},
        {"GET", "/runs/{run}/events", "listRunEvents", "A run's receipts", "run.receipts", "Receipts", pageFields},
        {"GET", "/runs/{run}/transcript", "getTranscript", "All output so far", "run.output", plainText, {},
         sendTranscript},
        {"GET", "/runs/{run}/screen", "getScreen", "The screen as text", "terminal.text", plainText, {}, download},
        {"GET", "/runs/{run}/diff", "getDiff", "A patch that git apply takes", "run.diff", "text/x-diff", {repo},
         sendDiff},
        {"GET", "/runs/{run}/changes", "getChanges", "The changed files, with flags on risky ones", "run.diff",
         "Changes", {repo}},
        {"POST", "/runs/{run}/land", "landRun", "Make a branch of a run's changes", "run.land", "Landing",
         {{"branch", Text, "The new branch"},
          {"tree", Text, "Exactly this state, as getChanges names it"},
          {"files", Texts, "Only these files"},
          {"squash", Flag, "One commit, in place of the agent's own"},
          {"message", Text, "The message of the commit that nodgate makes"},
          {"onto", Text, "Replay the changes on this commit"}},
         forwardPlaced},
        {"GET", "/runs/{run}/export", "exportRun", "The run's evidence bundle", "run.export", "application/zip", {},
         exportBundle},
    };
    // clang-format on
}

} // namespace nodgate::api
