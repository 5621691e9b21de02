// The first half of a run's life: from its plan to its running agent.

#include "app/daemon/program.h"
#include "app/daemon/run.h"
#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/supervisor/redact.h"

namespace nodgate::server {
namespace {

Json recordOf(const std::string& id, const Plan& plan) {
    return Json::object({
        {"id", id},
        {"name", plan.name},
        {"runtime", plan.runtime->name()},
        {"state", "starting"},
        {"exit_code", nullptr},
        {"task", plan.task},
        {"agent", plan.profile ? plan.profile->name : ""},
        {"command", Json::strings(plan.command)},
        {"repo", plan.source.string()},
        {"workspace", ""},
        {"policy", plan.policyName},
        {"policy_version", sha256Hex(policy::canonicalText(plan.policy))},
        {"unattended", plan.unattended},
        {"controls", plan.controls()},
        {"warnings", Json::strings(plan.warnings)},
        {"error", ""},
        {"started_ms", nowMs()},
        {"ended_ms", nullptr},
        {"sealed", false},
        {"changed_files", 0},
    });
}

std::vector<fs::path> expandAll(const std::vector<std::string>& paths,
                                const runtime::Environment& environment) {
    std::vector<fs::path> expanded;
    expanded.reserve(paths.size());
    for (const std::string& path : paths) {
        expanded.push_back(expandHome(path, environment));
    }
    return expanded;
}

} // namespace

Run::Run(Services& services, const std::string& id, Plan plan, std::string startedBy)
    : m_services(services), m_record(supervisor::redacted(recordOf(id, plan), plan.masker())),
      m_plan(std::move(plan)), m_startedBy(std::move(startedBy)), m_journal(services, id, m_plan->masker()),
      m_changes(directory()) {}

void Run::start(Outcome started) {
    m_started = std::move(started);
    try {
        makePrivateDirectory(directory());
    } catch (const Error& error) {
        discard(error);
        return;
    }
    m_changes.prepare(Json::object({{"source", m_plan->source.string()},
                                    {"state", m_services.paths.data.string()},
                                    {"mode", m_plan->runtime->isolated() ? "clone" : "in_place"},
                                    {"hide", Json::strings(m_plan->policy.files.hide)}}),
                      m_plan->userEnvironment, [this](const std::optional<Error>& failure) {
                          failure ? discard(*failure) : recordStart();
                      });
}

void Run::recordStart() {
    const Json& workspace = m_changes.workspace();
    Json warnings = m_record["warnings"];
    for (const Json& warning : workspace["warnings"].items()) {
        warnings.push(warning);
    }
    m_record.set("repo", workspace["repo"]).set("workspace", workspace["root"]).set("warnings", warnings);

    Json detail = Json::object({{"base", workspace["base"]}, {"nodgate", NODGATE_VERSION}});
    for (const char* key :
         {"name", "runtime", "agent", "command", "repo", "policy", "unattended", "controls"}) {
        detail.set(key, m_record[key]);
    }
    const std::string summary = elided(join(m_record["command"].toStrings(), " "), 200) + " in the " +
                                m_plan->runtime->name() + " runtime";
    m_journal.open(
        m_record, policy::canonicalText(m_plan->policy),
        {.kind = "start", .summary = summary, .by = m_startedBy, .detail = detail},
        [this](const std::string& failure, std::int64_t /*seq*/) {
            if (failure.empty()) {
                launch();
            } else {
                discard(cannotStart("the run's first receipt cannot be stored: " + failure,
                                    "Check the disk that holds " + m_services.paths.data.string() + "."));
            }
        });
}

void Run::launch() {
    m_listed = true;
    m_services.observer.runChanged(m_record);
    const Json& workspace = m_changes.workspace();
    const runtime::Environment& environment = m_plan->userEnvironment;
    runtime::Request request{.run = id(),
                             .state = m_services.paths,
                             .userEnvironment = environment,
                             .directory = directory(),
                             .trees = {{workspace["repo"].str(), workspace["root"].str()}},
                             .subdirectory = workspace["subdirectory"].str(),
                             .readable = expandAll(m_plan->policy.files.read, environment),
                             .writable = expandAll(m_plan->policy.files.write, environment),
                             .program = m_plan->program};
    Execution::Handlers handlers{
        .started = [this] { agentStarted(); },
        .outputStored = [this] { wakeOutputWaiters(); },
        .mustStop = [this](const std::string& cause) { stop("nodgate", "Stopped because " + cause); },
        .ended = [this](int status, const std::optional<Error>& failure) { end(status, failure); }};
    try {
        if (m_stopping) {
            throw cannotStart("the run was stopped before its agent started");
        }
        m_execution =
            std::make_unique<Execution>(m_services, m_journal, *m_plan, request, std::move(handlers));
        // A client that began to watch while there was no agent yet keeps watching.
        const bool watched = m_screen && m_screen->inUse();
        m_screen = m_execution->console().screen();
        m_screen->setWatched(watched);
    } catch (const std::exception& error) {
        end(0, asError(error));
    }
}

void Run::agentStarted() {
    m_journal.add({.kind = "running", .summary = "The agent is running", .by = "nodgate"});
    m_record.set("state", "running");
    m_services.observer.runChanged(m_record);
    reportStart(std::nullopt);
}

void Run::discard(const Error& failure) {
    // No agent has been in the folder, so it holds nothing of anyone's.
    std::error_code ignored;
    fs::remove_all(directory(), ignored);
    m_startFailure = failure;
    finish();
}

void Run::reportStart(const std::optional<Error>& failure) {
    if (const Outcome started = std::exchange(m_started, {})) {
        started(failure ? std::optional(cannotStart(failure->what(), failure->remedy())) : std::nullopt);
    }
}

} // namespace nodgate::server
