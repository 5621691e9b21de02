// The first half of a run's life: from its plan to its running agent.

#include "app/daemon/planning/identities.h"
#include "app/daemon/planning/placement.h"
#include "app/daemon/planning/run_request.h"
#include "app/daemon/planning/skills.h"
#include "app/daemon/run/head_start.h"
#include "app/daemon/storage/orphans.h"
#include "app/loop/uptime.h"
#include "core/base/clock.h"
#include "core/base/digest.h"
#include "core/base/text.h"
#include "core/identity/delegation.h"
#include "core/inspect/redact.h"
#include "core/supervisor/redact.h"
#include "core/usage/meter.h"

#include <set>

namespace nodgate::server {
namespace {

/// The members of the record that each start sets anew.
Json membersOf(const Plan& plan) {
    Json secrets = Json::array();
    Json credentials = Json::array();
    for (const BoundSecret& secret : plan.secrets) {
        if (secret.source == "environment") {
            secrets.push(secret.env);
        }
        credentials.push(Json::object({{"name", secret.env}, {"source", secret.source}}));
    }
    return Json::object({
        {"name", withoutCredentials(plan.name)},
        {"runtime", plan.runtime->name()},
        {"state", "starting"},
        {"exit_code", nullptr},
        {"agent", plan.profile != nullptr ? plan.profile->name : ""},
        {"command", withoutCredentials(Json::strings(plan.command))},
        {"image", plan.options.image},
        {"remote", recordedRemote(plan)},
        {"browser_profile", plan.options.browserProfile},
        {"ports", Json::array()},
        {"persistence", plan.disposable ? "disposable" : "resumable"},
        {"policy", plan.policyName},
        {"policy_origin", plan.origin()},
        {"policy_version", sha256Hex(policy::canonicalText(plan.policy))},
        {"secrets", secrets},
        {"credentials", credentials},
        {"skills", skillsOf(plan)},
        {"unattended", plan.unattended},
        {"controls", plan.controls(plan)},
        {"mode", plan.modeName()},
        {"warnings", Json::strings(plan.warnings)},
        {"error", ""},
        {"stopped_by", ""},
        {"interrupted", false},
        {"ended_ms", nullptr},
        {"sealed", false},
    });
}

/// A resumed agent may have its placeholders written down in its home, so they stay the same.
void keepPlaceholders(Plan& plan, const RunFolder& folder) {
    constexpr const char* file = "placeholders.json";
    Json kept = folder.load(file);
    for (BoundSecret& secret : plan.secrets) {
        if (!kept.has(secret.env)) {
            folder.save(file, kept.set(secret.env, secret.placeholder));
        }
        secret.placeholder = kept[secret.env].str();
    }
}

std::string exposureWarning(const Json& prepared) {
    constexpr std::size_t mostNamed = 8;
    std::vector<std::string> named;
    for (const Json& file : prepared["exposed"].items()) {
        if (named.size() < mostNamed) {
            named.push_back(file["path"].str() + " (" + file["reason"].str() + ")");
        }
    }
    return "The agent can read " + join(named, ", ") +
           (prepared["exposed"].items().size() > mostNamed ? " and more" : "") +
           ". To hide them, start with --hide-exposed, or add to the policy: files: {hide: " +
           prepared["fix"].dump() + "}";
}

} // namespace

Json withoutCredentials(const Json& value) {
    std::string text = value.dump();
    return inspect::redactText(text, "settings").changed() ? Json::parse(text) : value;
}

Run::Run(Services& services, const std::string& id)
    : m_services(services), m_record(Json::object({{"id", id}})), m_folder(services.paths.runs() / id),
      m_journal(services, id,
                {.update = [this](const Json& members) { update(members); },
                 .pause =
                     [this](const std::string& by, const std::string& summary) {
                         if (running()) {
                             pause(by, summary, [](const Failure&) {});
                         }
                     },
                 .elapsedMs = [this] { return loop::uptimeMs() - m_zeroMs; },
                 .addTokens =
                     [this](const Json& tokens) {
                         usage::Tokens sum = usage::Tokens::fromJson(m_record["tokens"]);
                         sum += usage::Tokens::fromJson(tokens);
                         update(Json::object({{"tokens", sum.toJson()}}));
                     }}),
      m_workspaces(m_folder, services.git),
      m_checkpoints(m_folder, m_workspaces, m_journal, [this] { checkpointNow(); }) {}

void Run::adopt(Plan plan, Outcome started) {
    m_services.lastStartMs = loop::uptimeMs();
    m_plan = std::move(plan);
    m_started = std::move(started);
    m_finished = m_stopping = m_paused = false;
    m_secretsKnown = true;
    m_startFailure.reset();
    m_interruption.clear();
    m_zeroMs = loop::uptimeMs();
    m_journal.setMasker(m_plan->masker());
    const Json members = supervisor::redacted(membersOf(*m_plan), m_journal.masker());
    for (const auto& [key, value] : members.members()) {
        m_record.set(key, value);
    }
    m_record.set("identity", identity::delegateOf(m_delegation));
    if (const auto earlier = tracing::Span::fromJson(m_record["trace"]); earlier && !m_plan->trace) {
        m_plan->trace = earlier->child();
    }
    if (m_plan->trace) {
        m_record.set("trace", m_plan->trace->toJson());
    }
}

Json Run::authorise(Plan& plan) const {
    plan.obeyCeilings(plan.userEnvironment);
    for (const BoundSecret& secret : plan.secrets) {
        if (secret.hosts.empty()) {
            plan.warnings.push_back("A ceiling does not allow the secret " + secret.env +
                                    ", so the run goes without it.");
        }
    }
    try {
        return delegateToRun(m_services, keyToStart(m_services, id(), plan), id(), plan, plan);
    } catch (const std::exception& error) {
        throw asCannotStart(error);
    }
}

void Run::start(Plan plan, const std::string& by, Outcome started) {
    try {
        m_delegation = authorise(plan);
    } catch (const std::exception& error) {
        m_started = std::move(started);
        discard(asError(error));
        return;
    }
    adopt(std::move(plan), std::move(started));
    m_record.set("task", withoutCredentials(m_journal.masker().mask(m_plan->task)))
        .set("started_ms", nowMs());
    m_record.set("threat", "normal").set("threat_score", 0);
    m_record.set("forked_from", m_plan->fork["from"].str())
        .set("changed_files", 0)
        .set("landed", Json::array());
    m_record.set("workflow", m_plan->step["workflow"].str()).set("node", m_plan->step["node"].str());
    try {
        makeMarkedFolder(m_folder);
        keepPlaceholders(*m_plan, m_folder);
        makeWorkspaces(by);
    } catch (const Error& error) {
        discard(error);
    }
}

void Run::makeWorkspaces(const std::string& by) {
    const auto saveSettings = [this] {
        m_folder.save(settingsFile, supervisor::redacted(m_plan->settings, m_journal.masker()));
    };
    if (m_plan->stdio || m_plan->bare) {
        saveSettings();
    }
    if (m_plan->stdio) {
        // On the host it starts where its client did; in a sandbox, in an empty folder.
        const fs::path empty = m_folder.path() / "server";
        makePrivateDirectory(empty);
        recordStart(by, {m_workspaces.adoptBare(
                            m_plan->runtime->isolated() ? empty : m_plan->sources.front().folder)});
        return;
    }
    if (m_plan->bare) {
        makePrivateDirectory(m_folder.path() / "work");
        recordStart(by, {m_workspaces.adoptBare(m_folder.path() / "work")});
        return;
    }
    const auto meanwhile = [this, saveSettings] {
        m_plan->headStart = std::make_shared<HeadStart>(*m_plan);
        saveSettings();
    };
    m_workspaces.prepare(m_plan->workspaceRequests(id(), m_services.paths), m_plan->userEnvironment,
                         meanwhile, [this, by](const Failure& failure, const Workspaces::Replies& prepared) {
                             try {
                                 failure ? discard(*failure) : recordStart(by, prepared);
                             } catch (const Error& error) {
                                 discard(error);
                             }
                         });
}

void Run::recordStart(const std::string& by, const Workspaces::Replies& prepared) {
    Json repos = Json::array();
    std::set<std::string> names;
    for (const rpc::Message& reply : prepared) {
        const Json& workspace = reply.head["workspace"];
        const std::string name = m_workspaces.nameOf(repos.items().size());
        if (!names.insert(name).second) {
            throw cannotStart("two of the run's repositories are called " + name,
                              "Give each once, under a name of its own.");
        }
        repos.push(Json::object({{"name", name},
                                 {"repo", workspace["repo"]},
                                 {"workspace", workspace["root"]},
                                 {"base", workspace["base"]}}));
        for (const Json& warning : workspace["warnings"].items()) {
            addWarning(m_record, warning.str());
        }
        if (!reply.head["exposed"].items().empty() && !m_workspaces.inPlace()) {
            addWarning(m_record, exposureWarning(reply.head));
        }
    }
    m_record.set("repo", repos.items()[0]["repo"])
        .set("workspace", repos.items()[0]["workspace"])
        .set("repos", repos);
    m_journal.open(m_record, policy::canonicalText(m_plan->policy), startEvent(by),
                   [this](const std::string& failure, std::int64_t /*seq*/) {
                       failure.empty() ? launch() : discard(unstorable("the run did not start", failure));
                   });
}

Event Run::startEvent(const std::string& by) {
    Json detail =
        Json::object({{"base", m_record["repos"].items().at(0)["base"]}, {"nodgate", NODGATE_VERSION}});
    for (const char* key : {"name", "runtime", "image", "agent", "command", "repo", "repos", "forked_from",
                            "policy", "unattended", "controls", "skills"}) {
        detail.set(key, m_record[key]);
    }
    for (const char* key : {"remote", "browser_profile"}) {
        if (!m_record[key].str().empty()) {
            detail.set(key, m_record[key]);
        }
    }
    if (m_plan->trace) {
        detail.set("trace", m_record["trace"]);
    }
    detail.set("identity", m_record["identity"]).set("delegation", std::exchange(m_delegation, {}));
    detail.set("settings", withoutCredentials(m_plan->settings));
    for (const auto& [key, value] : m_plan->step.members()) {
        detail.set(key, value);
    }
    const std::string command = elided(join(m_record["command"].toStrings(), " "), 200);
    return {.kind = "start",
            .summary = command + " in the " + m_plan->runtime->name() + " runtime",
            .by = by,
            .detail = detail};
}

void Run::restart(Plan plan, const std::string& by, Outcome started) {
    if (!m_finished) {
        throw cannotStart("run " + id() + " has not ended", "`nodgate attach " + id() + "` returns to it.");
    }
    requireFiles();
    m_delegation = authorise(plan);
    keepPlaceholders(plan, m_folder);
    const Json before = m_record;
    plan.threatScore = m_record["threat_score"].integer();
    adopt(std::move(plan), std::move(started));
    // Output is told from earlier output by its time, so this is never before the run's end.
    m_record.set(
        "resumed_ms",
        std::max(nowMs(), std::max(before["ended_ms"].integer(), before["started_ms"].integer()) + 1));
    m_zeroMs -= m_record["resumed_ms"].integer() - m_record["started_ms"].integer();
    const auto refuse = [this, before](const std::string& failure) {
        m_record = before;
        m_startFailure = unstorable("the run was not resumed", failure);
        finish();
    };
    m_journal.reopen(m_record, {.summary = "Reopened to resume the agent", .by = by},
                     [this, by, refuse](const std::string& failure, std::int64_t /*seq*/) {
                         if (!failure.empty()) {
                             refuse(failure);
                             return;
                         }
                         m_journal.changePolicy(policy::canonicalText(m_plan->policy), startEvent(by),
                                                [this](const std::string& lost, std::int64_t /*seq*/) {
                                                    lost.empty()
                                                        ? launch()
                                                        : end(0, unstorable("the run was not resumed", lost));
                                                });
                     });
}

void Run::launch() {
    if (!std::exchange(m_listed, true)) {
        unmarkFolder(m_folder);
    }
    m_services.observer.runChanged(m_record);
    Execution::Handlers handlers{
        .started = [this] { agentStarted(); },
        .outputStored =
            [this] {
                const bool wrote = m_execution && m_execution->console().hasOutput();
                wrote ? m_checkpoints.noticeOutput() : m_checkpoints.noticeActivity();
                wakeOutputWaiters();
            },
        .mustStop =
            [this](const std::string& cause) {
                if (!m_stopping && (running() || m_record["state"].str() == "starting")) {
                    m_interruption = cause;
                }
                stop("nodgate", "Stopped because " + cause);
            },
        .ended =
            [this](int status, const Failure& failure) {
                const bool forced = failure && !m_interruption.empty();
                end(status, forced ? cannotStart(std::exchange(m_interruption, {})) : failure);
            },
        .far = farReports()};
    try {
        if (m_stopping) {
            throw stoppedEarly();
        }
        runtime::Request request = requestFor(*m_plan, m_services.paths, *this);
        mountSkills(*m_plan, m_journal, request);
        m_execution =
            std::make_unique<Execution>(m_services, m_journal, *m_plan, request, std::move(handlers));
        // A client that began to watch while there was no agent yet keeps watching.
        const bool watched = m_screen && m_screen->inUse();
        m_screen = m_execution->console().screen();
        m_screen->setWatched(watched);
        // While the runtime starts. The agent does not, until this has returned.
        if (m_checkpoints.last().isNull()) {
            m_checkpoints.add("start", {.tree = m_workspaces.baseTree()}, false);
        }
        m_workspaces.settle();
        m_services.git.refill();
    } catch (const std::exception& error) {
        m_execution.reset();
        end(0, asError(error));
    }
}

void Run::agentStarted() {
    m_journal.add({.kind = "running", .summary = "The agent is running", .by = "nodgate"});
    m_checkpoints.noticeActivity();
    update(Json::object({{"state", "running"},
                         {"ports", m_execution->publishedPorts()},
                         {"setup_due", m_execution->settingUp()}}));
    // The agent's first request comes through the gate, and can overtake the helper's word that it started.
    refreshState();
    reportStart(std::nullopt);
}

void Run::discard(const Error& failure) {
    m_startFailure = failure;
    // No agent has been in the folder, so it holds nothing of anyone's.
    m_workspaces.removeUnused([this](const Failure& /*failure*/) {
        std::error_code ignored;
        fs::remove_all(m_folder.path(), ignored);
        finish();
    });
}

void Run::reportStart(const Failure& failure) {
    if (const Outcome started = std::exchange(m_started, {})) {
        started(failure ? Failure(asCannotStart(*failure)) : std::nullopt);
    }
}

} // namespace nodgate::server
