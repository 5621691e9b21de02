// The processor time, memory and processes that live runs take.

#include "app/daemon/methods/methods.h"
#include "core/base/clock.h"
#include "runtimes/process/tree.h"

namespace nodgate::server {
namespace {

/// `ids` has the run of each root.
Json usageOfRuns(const std::vector<pid_t>& roots, const std::vector<std::string>& ids) {
    auto trees = runtime::measureTrees(roots);
    Json runs = Json::object();
    for (std::size_t at = 0; at < roots.size(); ++at) {
        const runtime::TreeUsage& tree = trees[roots[at]];
        const Json rest = runs[ids[at]];
        runs.set(ids[at], Json::object({{"cpu_ms", rest["cpu_ms"].integer() + tree.cpuMs},
                                        {"memory", rest["memory"].integer() + tree.memory},
                                        {"processes", rest["processes"].integer() + tree.processes}}));
    }
    return Json::object({{"time_ms", nowMs()}, {"runs", runs}});
}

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
    workAside([roots, ids] { return usageOfRuns(roots, ids); }, in.call.finisher());
}

} // namespace

MethodTable usageMethods() {
    return {{"run.usage", measureRuns}};
}

} // namespace nodgate::server
