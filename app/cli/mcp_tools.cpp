#include "app/cli/mcp_tools.h"

#include "app/cli/session.h"
#include "core/base/steady.h"
#include "core/base/text.h"
#include "core/terminal/plain_text.h"

#include <poll.h>

namespace nodgate::cli {
namespace {

using ToolCall = UserTool::Call;

/// Results go into a model's context.
constexpr std::size_t mostResultBytes = 64 << 10;
constexpr std::int64_t mostListed = 500;
constexpr std::int64_t usualListed = 50;
/// Under the minute after which most clients give up.
constexpr std::int64_t usualWaitSeconds = 50;

Json someMembers(const Json& record, std::initializer_list<const char*> keys) {
    Json part = Json::object();
    for (const char* key : keys) {
        if (record.has(key)) {
            part.set(key, record[key]);
        }
    }
    return part;
}

Json briefly(const Json& record) {
    return someMembers(record, {"id", "name", "state", "exit_code", "error", "runtime", "agent", "policy",
                                "repo", "workflow", "node", "changed_files", "warnings"});
}

/// `{key: the newest, total}`.
Json newestOf(const ToolCall& call, const char* method, const char* key) {
    const Json all = call.daemon.call(method).head[key];
    const auto count = std::min(std::ssize(all.items()), call.arguments["limit"].integer(usualListed));
    Json::Array newest(static_cast<std::size_t>(count));
    std::transform(all.items().end() - count, all.items().end(), newest.begin(), briefly);
    return Json::object({{key, newest}, {"total", all.items().size()}});
}

/// A stretch of the text from `offset`, or else its start or its end. No character is cut.
Json pageOf(const ToolCall& call, std::string_view text, bool fromEnd) {
    const std::size_t usual = fromEnd ? text.size() - std::min(text.size(), mostResultBytes) : 0;
    std::size_t start =
        std::min<std::size_t>(text.size(), call.arguments["offset"].integer(std::int64_t(usual)));
    while (start < text.size() && (static_cast<unsigned char>(text[start]) & 0xC0) == 0x80) {
        ++start;
    }
    std::string_view page = text.substr(start, mostResultBytes);
    const bool more = start + page.size() < text.size();
    page.remove_suffix(more ? incompleteUtf8Tail(page) : 0);
    return Json::object({{"text", page},
                         {"offset", start},
                         {"next_offset", more ? Json(start + page.size()) : Json()},
                         {"total_bytes", text.size()}});
}

/// `subject` is "run" or "workflow", as in the daemon's methods.
Json callAbout(const ToolCall& call, const std::string& subject, const std::string& verb) {
    return call.daemon.call(subject + "." + verb, someMembers(call.arguments, {subject.c_str()})).head;
}

Json waitFor(const ToolCall& call, const std::string& subject) {
    const Json id = callAbout(call, subject, "get")["id"];
    const std::int64_t deadline = steadyMs() + 1000 * call.arguments["timeout"].integer(usualWaitSeconds);
    call.daemon.request(subject + ".wait", Json::object({{subject, id}}));
    for (pollfd daemon{call.daemon.fd(), POLLIN, 0}; !call.daemon.pendingEvent() && steadyMs() < deadline;) {
        if (::poll(&daemon, 1, static_cast<int>(std::max<std::int64_t>(0, deadline - steadyMs()))) > 0) {
            call.daemon.fill();
        }
    }
    const Json record = call.daemon.call(subject + ".get", Json::object({{subject, id}})).head;
    return (subject == "run" ? briefly(record) : Json(record)).set("ended", !record["ended_ms"].isNull());
}

Json eventsOf(const ToolCall& call, const std::string& subject) {
    Json params = someMembers(call.arguments, {subject.c_str(), "after"});
    params.set("limit", std::max<std::int64_t>(1, call.arguments["limit"].integer(usualListed)));
    const Json page = call.daemon.call(subject + ".receipts", params).head;
    Json events = Json::array();
    for (const Json& receipt : page["receipts"].items()) {
        events.push(someMembers(receipt, {"seq", "time", "kind", "verdict", "rule", "by", "summary"}));
    }
    return Json::object({{"events", events}});
}

Json transcriptOf(const ToolCall& call) {
    terminal::PlainText plain;
    std::string text;
    readOutput(call.daemon, call.arguments["run"].str(), false,
               [&](std::string_view bytes) { text += plain.feed(bytes); });
    return pageOf(call, text.append(plain.finish()), true);
}

/// Not as a review: what the user lands must be what the user has seen.
Json diffOf(const ToolCall& call) {
    const auto [head, patch] = call.daemon.call("run.diff", someMembers(call.arguments, {"run"}));
    Json files = Json::array();
    for (const Json& file : head["files"].items()) {
        if (std::ssize(files.items()) < mostListed) {
            files.push(someMembers(file, {"path", "status", "added", "removed", "flags"}));
        }
    }
    return pageOf(call, patch, false)
        .set("files", files)
        .set("changed_files", head["files"].items().size())
        .set("warnings", head["warnings"]);
}

Json waitingApprovals(const ToolCall& call) {
    const Json waiting = call.daemon.call("approval.list").head;
    Json approvals = Json::array();
    for (const Json& approval : waiting["approvals"].items()) {
        approvals.push(
            someMembers(approval, {"id", "run", "run_name", "kind", "summary", "rule", "expires_ms"}));
    }
    return Json::object({{"approvals", approvals}});
}

} // namespace

std::vector<UserTool> userTools() {
    using toolserver::Parameter;
    using enum Parameter::Type;
    const Parameter run{"run", "A run's id or name.", Text, true};
    const Parameter workflow{"workflow", "A workflow's id or name.", Text, true};
    const Parameter limit{"limit", "How many to list: 50, or at most 500.", Number, false, mostListed};
    const Parameter after{"after", "List those after this seq.", Number, false, INT64_MAX};
    const Parameter offset{"offset", "The byte to start at.", Number, false, INT64_MAX};
    const Parameter timeout{"timeout", "Seconds to wait: 50, or at most 3600.", Number, false, 3600};
    const Parameter unattended{"unattended", "Deny whatever would wait for the user.", Flag};
    return {
        {{"start_run",
          "Starts a coding agent or a shell command under supervision, and returns at once.",
          {{"agent", "A profile's name, such as claude, codex, gemini or opencode."},
           {"task", "What the agent is to do.", Text, false, 100'000},
           {"command", "A line for sh, in place of an agent.", Text, false, 100'000},
           {"name", "A name for the run."},
           {"repo", "The repository's folder. By default, the first that is allowed."},
           {"runtime", "By default, sandbox."},
           {"remote", "For the remote runtime: one of the targets that are allowed. By default, the first."},
           {"policy", "One of the policies that are allowed."},
           {"mcp", "Give the agent nodgate's tools, with which runs send each other messages.", Flag},
           unattended}},
         [](const ToolCall& call) {
             return briefly(call.daemon.call("run.start", call.allowance.runParams(call.arguments)).head);
         }},
        {{"list_runs", "Lists the newest runs, oldest first.", {limit}, true},
         [](const ToolCall& call) { return newestOf(call, "run.list", "runs"); }},
        {{"show_run", "Gives a run's whole record.", {run}, true},
         [](const ToolCall& call) { return callAbout(call, "run", "get"); }},
        {{"run_events", "Lists a run's receipts, oldest first.", {run, after, limit}, true},
         [](const ToolCall& call) { return eventsOf(call, "run"); }},
        {{"run_transcript",
          "Gives 64 KiB of a run's output as plain text: by default its end.",
          {run, offset},
          true},
         transcriptOf},
        {{"run_screen", "Gives a run's current screen as text.", {run}, true},
         [](const ToolCall& call) {
             return Json::object({{"text", call.daemon.call("terminal.text", call.arguments).body}});
         }},
        {{"run_diff", "Gives a run's changed files, and 64 KiB of their patch.", {run, offset}, true},
         diffOf},
        {{"wait_run",
          "Waits for a run to end. In the state `waiting` it needs the user's answer.",
          {run, timeout},
          true},
         [](const ToolCall& call) { return waitFor(call, "run"); }},
        {{"stop_run", "Stops a run. Its files and receipts stay.", {run}},
         [](const ToolCall& call) { return briefly(callAbout(call, "run", "stop")); }},
        {{"list_approvals", "Lists what waits for the user, who alone can answer, in nodgate.", {}, true},
         waitingApprovals},
        {{"start_workflow",
          "Starts a workflow that the user has allowed, and returns at once.",
          {{"file", "The workflow's file.", Text, true}, unattended}},
         [](const ToolCall& call) {
             return call.daemon.call("workflow.start", call.allowance.workflowParams(call.arguments)).head;
         }},
        {{"list_workflows", "Lists the newest workflows, oldest first.", {limit}, true},
         [](const ToolCall& call) { return newestOf(call, "workflow.list", "workflows"); }},
        {{"show_workflow",
          "Gives a workflow's nodes, with their states, runs and artifacts.",
          {workflow},
          true},
         [](const ToolCall& call) { return callAbout(call, "workflow", "get"); }},
        {{"workflow_events", "Lists a workflow's receipts, oldest first.", {workflow, after, limit}, true},
         [](const ToolCall& call) { return eventsOf(call, "workflow"); }},
        {{"wait_workflow", "Waits for a workflow to end.", {workflow, timeout}, true},
         [](const ToolCall& call) { return waitFor(call, "workflow"); }},
        {{"stop_workflow", "Stops a workflow and its runs. Their work stays.", {workflow}},
         [](const ToolCall& call) { return callAbout(call, "workflow", "stop"); }},
    };
}

} // namespace nodgate::cli
