// What a window asks beside the command line: what runs use, how they were set up, and to give up a start.

#include "app/daemon/methods/methods.h"
#include "core/base/clock.h"
#include "runtimes/process/usage.h"

namespace nodgate::server {
namespace {

void measureRuns(const Invocation& in) {
    std::vector<pid_t> roots;
    std::vector<std::string> ids;
    for (const auto& run : in.supervisor.runs()) {
        if (const std::optional<pid_t> root = run->running() ? run->execution().root() : std::nullopt) {
            roots.push_back(*root);
            ids.push_back(run->id());
        }
        const BrowserSession* browser = run->running() ? run->gate()->browser() : nullptr;
        if (const std::optional<pid_t> root = browser != nullptr ? browser->root() : std::nullopt) {
            roots.push_back(*root);
            ids.push_back(run->id());
        }
    }
    loop::inBackground([call = in.call, roots, ids]() -> loop::Callback {
        try {
            auto trees = runtime::measureTrees(roots);
            Json runs = Json::object();
            for (std::size_t at = 0; at < roots.size(); ++at) {
                const runtime::TreeUsage& tree = trees[roots[at]];
                const Json rest = runs[ids[at]];
                runs.set(ids[at],
                         Json::object({{"cpu_ms", rest["cpu_ms"].integer() + tree.cpuMs},
                                       {"memory", rest["memory"].integer() + tree.memory},
                                       {"processes", rest["processes"].integer() + tree.processes}}));
            }
            return
                [call, result = Json::object({{"time_ms", nowMs()}, {"runs", runs}})] { call.reply(result); };
        } catch (const std::exception& error) {
            return [call, failure = asError(error)] { call.fail(failure); };
        }
    });
}

void giveSettings(const Invocation& in) {
    Json settings = in.run().folder().load(settingsFile);
    if (settings.isNull()) {
        throw refused("the folder of run " + in.run().id() + " is gone", "Start a new run.");
    }
    in.call.reply(settings.set("policy", in.run().record()["policy"]));
}

void cancelStart(const Invocation& in) {
    ++in.connection.cancels; // For a start that has no run yet.
    for (const auto& run : in.supervisor.runs()) {
        if (run->id() == in.connection.startingRun && run->record()["state"].str() == "starting") {
            run->stop(in.connection.identity);
        }
    }
    in.call.reply();
}

} // namespace

MethodTable usageMethods() {
    return {{"run.usage", measureRuns}, {"run.settings", giveSettings}, {"run.cancelStart", cancelStart}};
}

} // namespace nodgate::server
