#include "app/cli/session.h"
#include "core/base/text.h"

namespace nodgate::cli {
namespace {

void addUsage(rpc::Client& daemon, Json& run) {
    try {
        if (run["exit_code"].isNull()) {
            run.set("usage", daemon.call("run.usage").head["runs"][run["id"].str()]);
        }
    } catch (const Error&) { // An older daemon is still running, and the rest is worth showing.
        run.set("usage", nullptr);
    }
}

void addPlainRows(Table& rows, const Json& run) {
    for (const char* key : {"id", "name", "state", "activity", "exit_code", "error", "task", "command",
                            "image", "persistence", "forked_from", "runtime", "remote", "browser_profile",
                            "policy", "policy_version", "mode", "threat", "sealed"}) {
        const Json value = key == std::string_view("state") && run["interrupted"].boolean()
                               ? run[key].str() + " (interrupted)"
                               : run[key];
        const std::string text = value.isArray()    ? join(value.toStrings(), " ")
                                 : value.isString() ? value.str()
                                                    : value.dump();
        if (!value.isNull() && !text.empty()) {
            rows.push_back({key, text});
        }
    }
}

void addFigureRows(Table& rows, const Json& run) {
    if (const Json& who = run["identity"]; who.isObject()) {
        rows.push_back({"identity", who["name"].str() + " (" + who["tier"].str() + ", score " +
                                        who["score"].dump() + ")"});
    }
    if (const Json& tokens = run["tokens"]; tokens.isObject()) {
        rows.push_back({"tokens", tokens["input"].dump() + " in (" + tokens["cached"].dump() + " cached), " +
                                      tokens["output"].dump() + " out"});
    }
    if (const Json& usage = run["usage"]; usage.isObject()) {
        rows.push_back({"usage", usage["cpu_ms"].dump() + " ms of CPU, " +
                                     std::to_string(usage["memory"].integer() >> 20) + " MiB, " +
                                     usage["processes"].dump() + " processes"});
    }
}

void addListRows(Table& rows, const Json& run) {
    for (const Json& repo : run["repos"].items()) {
        rows.push_back({"repo", repo["name"].str() + ": " + repo["repo"].str() + ", worked on in " +
                                    repo["workspace"].str()});
    }
    for (const Json& skill : run["skills"].items()) {
        rows.push_back({"skill", skill["name"].str() + " " + skill["digest"].str()});
    }
    for (const Json& port : run["ports"].items()) {
        rows.push_back({"port", port["inside"].dump() + " at 127.0.0.1:" + port["host"].dump()});
    }
    for (const Json& landing : run["landed"].items()) {
        rows.push_back({"landed", landing["branch"].str()});
    }
    for (const Json& control : run["controls"].items()) {
        rows.push_back({control["name"].str(), control["level"].str() + ": " + control["detail"].str()});
    }
    for (const Json& warning : run["warnings"].items()) {
        rows.push_back({"warning", warning.str()});
    }
}

int showRun(const Arguments& arguments) {
    rpc::Client daemon = connect();
    Json run = daemon.call("run.get", about(arguments.operands[0])).head;
    addUsage(daemon, run);
    if (arguments.has("json")) {
        print(run.dump() + "\n");
        return 0;
    }
    Table rows;
    addPlainRows(rows, run);
    addFigureRows(rows, run);
    addListRows(rows, run);
    printTable(rows);
    return 0;
}

const bool showVerb =
    add({"show", "RUN", "Describe a run and how far each control is enforced", {jsonOption}, showRun});

} // namespace
} // namespace nodgate::cli
