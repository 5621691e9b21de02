// Answering approvals, and the grants that answers make.

#include "app/daemon/methods/methods.h"
#include "core/base/clock.h"
#include "core/base/text.h"

#include <algorithm>
#include <limits>

namespace nodgate::server {
namespace {

constexpr std::size_t longestNote = 4000;
constexpr std::int64_t usualAnswers = 200;
constexpr std::int64_t mostAnswers = 1000;

Event grantEvent(const char* kind, const grants::Grant& grant, const std::string& by) {
    return {.kind = kind,
            .summary = (std::string_view(kind) == "grant" ? "Granted: " : "Revoked: ") + grant.words(),
            .by = by,
            .detail = Json::object({{"grant", grant.toJson()}})};
}

grants::Scope scopeOf(const Json& params) {
    const std::string& name = params["scope"].str();
    const auto scope = name.empty() ? grants::Scope::Once : grants::parseScope(name);
    if (!scope) {
        throw badInput("cannot allow for \"" + elided(name, 40) + "\"",
                       "Use once, run, repo, or a time such as 15m or 2h.");
    }
    const std::int64_t seconds = params["seconds"].integer();
    if (scope == grants::Scope::Time && (seconds < 1 || seconds > grants::longestGrantSeconds)) {
        throw badInput("a timed grant lasts from 1 second to 30 days", "Give a time such as 15m or 2h.");
    }
    return *scope;
}

/// Its receipt is queued before any that uses it, and it does not outlive that receipt's failure.
grants::Grant makeGrant(const Invocation& in, grants::Scope scope) {
    Services& services = in.supervisor.services();
    grants::Grant grant =
        services.approvals.offer(in.params["approval"].str(), scope, in.params["digest"].str());
    grant.by = in.connection.identity;
    grant.createdMs = nowMs();
    grant.expiresMs =
        scope == grants::Scope::Time ? grant.createdMs + 1000 * in.params["seconds"].integer() : 0;
    Journal& journal = in.supervisor.find(grant.run).journal();
    grant = services.grants.add(std::move(grant));
    journal.add(grantEvent("grant", grant, grant.by),
                [&services, id = grant.id](const std::string& failure, std::int64_t /*seq*/) {
                    if (!failure.empty()) {
                        services.grants.remove(id);
                    }
                });
    return grant;
}

void answerApproval(const Invocation& in) {
    in.requirePerson();
    const std::optional<Verdict> verdict = parseVerdict(in.params["verdict"].str());
    if (!verdict || verdict == Verdict::Ask) {
        throw badInput("an answer is allow or deny");
    }
    const grants::Scope scope = scopeOf(in.params);
    if (in.params["note"].str().size() > longestNote) {
        throw badInput("the note is longer than the limit of " + std::to_string(longestNote) + " bytes",
                       "Shorten it.");
    }
    Services& services = in.supervisor.services();
    const bool lasts = verdict == Verdict::Allow && scope != grants::Scope::Once;
    const std::string grant = lasts ? makeGrant(in, scope).id : "";
    const std::size_t released = services.approvals.answer(
        in.params["approval"].str(),
        {.verdict = *verdict, .by = in.connection.identity, .note = in.params["note"].str(), .scope = scope},
        in.params["digest"].str(), nowMs());
    Json result = Json::object({{"released", released}});
    if (lasts) {
        result.set("grant", services.grants.find(grant)->toJson());
    }
    // The answer's receipt may fail in an earlier commit than the one that is waited for.
    services.ledger.flush([&services, lost = services.lostReceipts, call = in.call,
                           result](const std::string& /*failure*/, std::int64_t /*seq*/) {
        services.lostReceipts == lost
            ? call.reply(result)
            : call.fail(unstorable("the request may have been denied", services.lastLoss));
    });
}

/// Requests that one answer settled have receipts in a row, and make one entry.
Json answersOf(Supervisor& supervisor, const Json& params) {
    const std::int64_t limit =
        std::clamp<std::int64_t>(params["limit"].integer(usualAnswers), 1, mostAnswers);
    std::map<std::string, Json> names;
    for (const Json& records : {supervisor.records(), supervisor.workflows().records()}) {
        for (const Json& record : records.items()) {
            names[record["id"].str()] = record["name"];
        }
    }
    Json::Array answers;
    Json next;
    const auto take = [&](std::int64_t position, const std::string& line) {
        const Json receipt = Json::parse(line);
        const Json& detail = receipt["detail"];
        if (!detail.has("approval") || !detail.has("scope")) {
            return true;
        }
        const bool same = !answers.empty() && !detail["approval"].str().empty() &&
                          answers.back()["approval"] == detail["approval"];
        if (!same && std::ssize(answers) == limit) {
            next = position + 1;
            return false;
        }
        // The oldest of them is the one that was shown.
        Json& entry = same ? answers.back() : answers.emplace_back();
        entry.set("count", entry["count"].integer() + 1).set("run_name", names[receipt["run"].str()].str());
        for (const char* key : {"run", "seq", "time", "kind", "summary", "verdict", "rule", "by"}) {
            entry.set(key, receipt[key]);
        }
        for (const char* key : {"approval", "scope", "note"}) {
            entry.set(key, detail[key]);
        }
        return true;
    };
    supervisor.services().store.answers(params["before"].integer(std::numeric_limits<std::int64_t>::max()),
                                        take);
    return Json::object({{"answers", std::move(answers)}, {"next", next}});
}

void listAnswers(const Invocation& in) {
    in.requirePerson();
    // An answer that a client has heard of may still be on its way to the disk.
    in.supervisor.services().ledger.flush(
        [&supervisor = in.supervisor, call = in.call, params = in.params](const std::string&, std::int64_t) {
            call.attempt([&] { call.reply(answersOf(supervisor, params)); });
        });
}

void listGrants(const Invocation& in) {
    in.requirePerson();
    grants::Book& book = in.supervisor.services().grants;
    const Failure problem = book.check();
    book.expire(nowMs());
    in.call.reply(Json::object({{"grants", book.toJson()}, {"problem", problem ? describe(*problem) : ""}}));
}

/// Revoking only takes power away, so it acts first, and even where nothing can be stored.
void revokeGrant(const Invocation& in) {
    in.requirePerson();
    Services& services = in.supervisor.services();
    const Failure problem = services.grants.check();
    const grants::Grant* found = services.grants.find(toLower(trimmed(in.params["grant"].str())));
    if (found == nullptr) {
        throw problem.value_or(
            refused("there is no grant \"" + elided(in.params["grant"].str(), 40) + "\"; it may have ended",
                    "`nodgate grants` lists them."));
    }
    const grants::Grant grant = *found;
    services.grants.remove(grant.id);
    Failure failure;
    try {
        services.grants.save();
    } catch (const Error& error) {
        failure = refused("the grant is revoked only until the daemon restarts: " + std::string(error.what()),
                          "Free some disk space, and run `nodgate daemon stop` to store it.");
    }
    const Event event = grantEvent("revoke", grant, in.connection.identity);
    loop::log(event.by + " revoked the grant " + grant.id);
    const std::vector<std::string> live = services.approvals.runsUnder(grant, nowMs());
    for (const std::string& run : live) {
        in.supervisor.find(run).journal().add(event);
    }
    const auto finish = [&services, failure, result = Json::object({{"grant", grant.toJson()}})](
                            const Call& call, const Failure& unrecorded) {
        services.ledger.flush([=](const std::string& /*failure*/, std::int64_t /*seq*/) {
            call.finish(
                failure,
                Json(result).set("warning", unrecorded ? "It has no receipt: " + describe(*unrecorded) : ""));
        });
    };
    if (std::ranges::count(live, grant.run) > 0 || services.store.run(grant.run).isNull()) {
        finish(in.call, std::nullopt);
        return;
    }
    inTurn(in.supervisor.find(grant.run), in.call, [event, finish](Run& origin, const Call& call) {
        origin.amend(
            event, [](const Outcome& done) { done(std::nullopt); },
            [finish, call](const Failure& unrecorded) { finish(call, unrecorded); });
    });
}

} // namespace

MethodTable approvalMethods() {
    return {{"approval.list",
             [](const Invocation& in) {
                 in.call.reply(Json::object({{"approvals", in.supervisor.services().approvals.toJson()}}));
             }},
            {"approval.answer", answerApproval},
            {"approval.history", listAnswers},
            {"grant.list", listGrants},
            {"grant.revoke", revokeGrant}};
}

} // namespace nodgate::server
