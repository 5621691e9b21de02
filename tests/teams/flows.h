#pragma once

#include "core/base/text.h"
#include "tests/harness/home.h"

namespace nodgate::test {

/// A user who runs workflows, from a folder that is no repository.
struct Flows {
    Home home;

    /// `nodgate workflow ARGUMENTS`
    Command command(std::vector<std::string> arguments) const {
        arguments.insert(arguments.begin(), "workflow");
        Command line = home.command(arguments);
        line.directory = home.path();
        return line;
    }
    Outcome workflow(const std::vector<std::string>& arguments) const { return execute(command(arguments)); }

    std::string file(const std::string& text) const { return home.write("flow.yaml", "version: 1\n" + text); }
    Outcome run(const std::string& text) const { return workflow({"run", file(text)}); }
    void detach(const std::string& text) const {
        if (const Outcome outcome = workflow({"run", file(text), "--detach"}); outcome.status != 0) {
            throw refused(outcome.err);
        }
    }

    Json show() const { return Json::parse(home.output({"workflow", "show", "flow", "--json"})); }
    Json node(const std::string& name) const {
        const Json record = show();
        return *std::ranges::find(record["nodes"].items(), Json(name),
                                  [](const Json& each) { return each["name"]; });
    }
    /// Such as "a:succeeded*1 b:skipped*0", with the number of attempts.
    std::string states() const {
        std::vector<std::string> all;
        const Json record = show();
        for (const Json& each : record["nodes"].items()) {
            all.push_back(each["name"].str() + ":" + each["state"].str() + "*" + each["attempt"].dump());
        }
        return join(all, " ");
    }
    std::string artifact(const std::string& name) const {
        return home.output({"workflow", "artifact", "flow", name});
    }
    std::vector<Json> events(std::string_view kind) const {
        std::vector<Json> all;
        for (const std::string& line :
             split(trimmed(home.output({"workflow", "events", "flow", "--json"})), '\n')) {
            if (Json receipt = Json::parse(line); receipt["kind"].str() == kind) {
                all.push_back(std::move(receipt));
            }
        }
        return all;
    }

    /// Waits until the node's attempt has printed "up", and returns its run.
    std::string awaitUp(const std::string& name, std::size_t attempt = 1) const {
        std::string run;
        await(
            [&] {
                const auto runs = workflow({"show", "flow"}).status == 0 ? node(name)["runs"].toStrings()
                                                                         : std::vector<std::string>();
                run = runs.size() == attempt ? runs.back() : "";
                return !run.empty() && home.nodgate({"transcript", run}).out.starts_with("up");
            },
            "the run of " + name);
        return run;
    }
};

} // namespace nodgate::test
