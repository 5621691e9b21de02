#include "app/daemon/gateway/container_gateway.h"

#include "app/daemon/gateway/engine_call.h"
#include "core/policy/containers.h"
#include "core/rpc/message.h"
#include "runtimes/container/visit.h"

#include <algorithm>

namespace nodgate::server {
namespace {

/// The gate allows half as many calls. The rest is for those that were withdrawn and are still ending.
constexpr std::size_t mostVisits = 16;
constexpr std::size_t keptOfOutput = std::size_t{256} << 10;

EngineCall::Terms termsOfVisit(const Json& message) {
    const std::string& step = message["step"].str();
    const std::string& id = message["container"].str();
    const std::vector<std::string> words = message["words"].toStrings();
    const std::int64_t seconds = message["seconds"].integer();
    if (step == "list") {
        return {runtime::containerListing()};
    }
    if (step == "inspect") {
        return {runtime::containerInspection(words)};
    }
    if (step == "logs") {
        return {.arguments = runtime::containerLogs(id, message["lines"].integer(), seconds),
                .keptBytes = keptOfOutput,
                .log = true};
    }
    if (step == "links") {
        return {.arguments = runtime::linkProbe(id, words), .tethered = true};
    }
    if (step != "exec") {
        throw badInput("the gateway has no such step");
    }
    return {.arguments = runtime::tetheredCommand(id, message["workdir"].str(), words),
            .limitMs = 1000 * std::clamp<std::int64_t>(seconds, 1, 600),
            .keptBytes = keptOfOutput,
            .tethered = true};
}

std::string endOfCommand(const Json& outcome) {
    const std::string& why = outcome["ended"].str();
    return why.empty()       ? "ended with status " + outcome["status"].dump()
           : why == "time"   ? "was ended: its time was up"
           : why == "output" ? "was ended: it printed too much"
                             : "was ended: the agent stopped waiting";
}

} // namespace

ContainerGateway::~ContainerGateway() {
    for (const auto& entry : m_visits) {
        entry.second.call->end("withdrawn");
    }
}

void ContainerGateway::handle(const Json& message, const Tell& tell) {
    if (message["step"].str() == "end") {
        if (const auto visit = m_visits.find(message["call"].str()); visit != m_visits.end()) {
            visit->second.call->end("withdrawn");
        }
        return;
    }
    try {
        start(message, tell);
    } catch (const std::exception& error) {
        tell(Json::object({{"id", message["id"]}, {"failure", rpc::errorToJson(error)}}));
    }
}

void ContainerGateway::start(const Json& message, const Tell& tell) {
    const std::string key = message["call"].str();
    if (!policy::opensContainers(m_policy)) {
        throw refused("the policy lists no containers", "Do without them, or ask the user to change it.");
    }
    if (m_visits.size() >= mostVisits || m_visits.contains(key)) {
        throw refused("too many calls of the engine are still ending", "Try again in a moment.");
    }
    const auto done = [this, key, tell, id = message["id"]](Json outcome) {
        Visit visit = std::move(m_visits.extract(key).mapped());
        noteEnd(visit, endOfCommand(outcome),
                Json::object(
                    {{"exit_code", outcome["status"]}, {"ms", outcome["ms"]}, {"bytes", outcome["bytes"]}}));
        tell(std::move(outcome.set("id", id).set("guarded", guardedPaths())));
    };
    Visit visit{EngineCall::start(runtime::Engine(m_plan.userEnvironment), termsOfVisit(message),
                                  m_lifetime.bind(done)),
                message["request"].integer()};
    m_visits.emplace(key, std::move(visit));
}

void ContainerGateway::noteEnd(Visit& visit, const std::string& how, Json detail) {
    if (const std::int64_t request = std::exchange(visit.request, 0); request != 0) {
        m_journal.add({.kind = "container",
                       .summary = "The command of request " + std::to_string(request) + " " + how,
                       .by = "nodgate",
                       .detail = detail.set("of_request", request)});
    }
}

void ContainerGateway::endAll(const std::string& why) {
    for (auto& [key, visit] : m_visits) {
        visit.call->end("withdrawn");
        noteEnd(visit, "was ended: " + why, Json::object());
    }
}

Json ContainerGateway::guardedPaths() const {
    std::vector<fs::path> paths{m_paths.data, m_paths.config};
    const auto variable = [this](const char* name) { return runtime::valueOf(m_plan.userEnvironment, name); };
    for (const fs::path folder :
         {std::string("/run"), std::string("/var/run"), variable("XDG_RUNTIME_DIR")}) {
        paths.insert(paths.end(), {folder / "docker.sock", folder / "podman/podman.sock",
                                   folder / "containerd/containerd.sock"});
    }
    for (const std::string& address : {variable("DOCKER_HOST"), variable("CONTAINER_HOST")}) {
        if (constexpr std::string_view scheme = "unix://"; address.starts_with(scheme)) {
            paths.emplace_back(address.substr(scheme.size()));
        }
    }
    Json guarded = Json::array();
    for (const fs::path& path : paths) {
        std::error_code unknown;
        if (path.is_absolute()) {
            guarded.push(path.string());
            const fs::path real = fs::weakly_canonical(path, unknown);
            guarded.push((unknown ? path : real).string());
        }
    }
    return guarded;
}

std::vector<runtime::Control> gatewayControls(const Plan& plan, const policy::Policy& policy) {
    using enum runtime::Control::Level;
    if (!policy::opensContainers(policy)) {
        return {};
    }
    const bool isolated = plan.runtime->isolated();
    return {{"containers", "Container gateway", isolated ? Enforced : Cooperative,
             isolated ? "The agent reaches only the listed containers, and starts there only what the rules "
                        "or you allow. What such a program goes on to do is not watched."
                      : "The agent can also run the engine itself."},
            {"container_secrets", "Container secrets", Cooperative,
             "Blocked paths are judged from a command's words and the links along them, and output is masked "
             "by pattern. An allowed program can open other files, or encode what it prints."}};
}

} // namespace nodgate::server
