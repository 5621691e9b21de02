#include "core/supervisor/approval_queue.h"

#include "core/base/digest.h"
#include "core/base/error.h"

#include <algorithm>

namespace nodgate::supervisor {
namespace {

std::string newApprovalId() {
    return "a" + randomHex(5);
}

bool areAlike(const Question& one, const Question& other) {
    const bool local = one.kind == "command" || one.kind == "edit";
    return one.run == other.run && one.kind == other.kind && one.host == other.host &&
           !one.claim.forRun.permits.empty() && one.claim.forRun == other.claim.forRun &&
           (!local || (one.digest == other.digest && one.summary == other.summary));
}

} // namespace

void ApprovalQueue::enrol(grants::Standing standing) {
    forget(standing.run);
    const std::string run = standing.run;
    m_standings[run] = std::move(standing);
}

grants::Standing ApprovalQueue::standingOf(const std::string& run) const {
    const auto found = m_standings.find(run);
    return found != m_standings.end() ? found->second : grants::Standing{run};
}

std::vector<std::string> ApprovalQueue::runsUnder(const grants::Grant& grant, std::int64_t nowMs) const {
    std::vector<std::string> runs;
    for (const auto& [run, standing] : m_standings) {
        if (grant.appliesTo(standing, nowMs)) {
            runs.push_back(run);
        }
    }
    return runs;
}

std::vector<std::string> ApprovalQueue::useGrants(const Question& question, std::int64_t nowMs) {
    auto ids = m_book.covering(question.claim.needs, standingOf(question.run), nowMs);
    m_book.countUse(ids);
    return ids;
}

std::string ApprovalQueue::limitOf(const Question& question) const {
    return standingOf(question.run).narrowed ? "the run's threat level is raised" : question.claim.limit;
}

std::optional<grants::Grant> ApprovalQueue::draft(const Question& question, grants::Scope scope) const {
    const bool forRun = scope == grants::Scope::Run;
    const grants::Terms& terms = forRun ? question.claim.forRun : question.claim.lasting;
    if (terms.permits.empty() || (!forRun && !limitOf(question).empty())) {
        return std::nullopt;
    }
    return grants::Grant{.scope = scope,
                         .terms = terms,
                         .run = question.run,
                         .runName = question.runName,
                         .repos = standingOf(question.run).repos};
}

grants::Grant ApprovalQueue::offer(const std::string& approval, grants::Scope scope,
                                   std::string_view digest) const {
    const Question& shown = shownBy(approval, digest);
    std::optional<grants::Grant> grant = draft(shown, scope);
    if (!grant) {
        throw refused("approval " + approval + " cannot be given for that long: " + limitOf(shown),
                      draft(shown, grants::Scope::Run) ? "Allow it once, or for the run." : "Allow it once.");
    }
    grant->approval = approval;
    return *std::move(grant);
}

void ApprovalQueue::ask(Question question) {
    std::size_t ofRun = 0;
    Approval* shared = nullptr;
    for (Approval& approval : m_approvals) {
        ofRun += approval.questions.front().run == question.run ? 1 : 0;
        shared = areAlike(approval.questions.front(), question) ? &approval : shared;
    }
    if (shared == nullptr && ofRun >= mostApprovalsOfARun) {
        question.settle(
            {.by = "limit", .note = "Too many requests of this run are waiting for approval already."});
        return;
    }
    if (shared == nullptr) {
        shared = &m_approvals.emplace_back(Approval{newApprovalId(), {}});
    }
    shared->questions.push_back(std::move(question));
    m_changed();
}

std::vector<std::pair<std::string, Question>>
ApprovalQueue::take(const std::function<bool(const Approval&, const Question&)>& chosen) {
    std::vector<std::pair<std::string, Question>> taken;
    for (Approval& approval : m_approvals) {
        const bool shownLeaves = chosen(approval, approval.questions.front());
        std::deque<Question> kept;
        for (Question& question : approval.questions) {
            if (chosen(approval, question)) {
                taken.emplace_back(approval.id, std::move(question));
            } else {
                kept.push_back(std::move(question));
            }
        }
        approval.questions = std::move(kept);
        if (shownLeaves) {
            approval.id = newApprovalId();
        }
    }
    std::erase_if(m_approvals, [](const Approval& approval) { return approval.questions.empty(); });
    if (!taken.empty()) {
        m_changed();
    }
    return taken;
}

const Question& ApprovalQueue::shownBy(const std::string& approval, std::string_view digest) const {
    const auto found = std::ranges::find(m_approvals, approval, &Approval::id);
    if (found == m_approvals.end()) {
        throw refused("no approval \"" + approval + "\" is waiting; it may have been answered or timed out",
                      "`nodgate approvals` lists what waits.");
    }
    const Question& shown = found->questions.front();
    if (!digest.empty() && digest != shown.digest) {
        throw refused("approval " + approval + " is for another request than the one you saw",
                      "Read it again.");
    }
    return shown;
}

std::size_t ApprovalQueue::answer(const std::string& approval, Answer answer, std::string_view digest,
                                  std::int64_t nowMs) {
    const std::int64_t shownId = shownBy(approval, digest).id;
    const std::string shownDigest = shownBy(approval, digest).digest;
    const bool allowed = answer.verdict == Verdict::Allow;
    answer.scope = allowed ? answer.scope : grants::Scope::Once;
    answer.approval = approval;
    const bool lasts = answer.scope != grants::Scope::Once;
    const auto taken = take([&](const Approval& each, const Question& question) {
        return (each.id == approval && (!allowed || question.id == shownId)) ||
               (lasts && !m_book.covering(question.claim.needs, standingOf(question.run), nowMs).empty());
    });
    for (const auto& [id, question] : taken) {
        Answer own =
            id == approval ? answer : Answer{.verdict = Verdict::Allow, .by = "grant", .approval = id};
        own.shown = id == approval && question.digest == shownDigest;
        if (lasts) {
            own.grants = useGrants(question, nowMs);
        }
        question.settle(own);
    }
    return taken.size();
}

void ApprovalQueue::denyAll(const std::string& by, const std::string& note) {
    for (const auto& [approval, question] : take([](const Approval&, const Question&) { return true; })) {
        question.settle({.by = by, .note = note, .approval = approval});
    }
}

void ApprovalQueue::withdraw(const std::string& run, std::int64_t question) {
    take([&](const Approval&, const Question& each) { return each.run == run && each.id == question; });
}

void ApprovalQueue::expire(std::int64_t nowMs) {
    for (const auto& [approval, question] :
         take([nowMs](const Approval&, const Question& each) { return each.expiresMs <= nowMs; })) {
        question.settle({.by = "timeout", .approval = approval});
    }
}

void ApprovalQueue::moveTimes(std::int64_t stepMs) {
    for (Approval& approval : m_approvals) {
        for (Question& question : approval.questions) {
            question.createdMs += stepMs;
            question.expiresMs += stepMs;
        }
    }
    m_changed();
}

void ApprovalQueue::forget(const std::string& run) {
    m_book.endRun(run);
    m_standings.erase(run);
    for (Approval& approval : m_approvals) {
        if (approval.questions.front().run == run) {
            approval.id = newApprovalId();
            m_changed();
        }
    }
}

std::optional<std::int64_t> ApprovalQueue::nextExpiry() const {
    std::optional<std::int64_t> next;
    for (const Approval& approval : m_approvals) {
        for (const Question& question : approval.questions) {
            next = std::min(next.value_or(question.expiresMs), question.expiresMs);
        }
    }
    return next;
}

bool ApprovalQueue::waits(const std::string& run) const {
    return std::ranges::any_of(m_approvals,
                               [&](const Approval& each) { return each.questions.front().run == run; });
}

Json ApprovalQueue::toJson() const {
    Json list = Json::array();
    for (const Approval& approval : m_approvals) {
        const Question& shown = approval.questions.front();
        Json scopes = Json::array();
        for (const auto scope : {grants::Scope::Run, grants::Scope::Repo, grants::Scope::Time}) {
            if (const auto grant = draft(shown, scope)) {
                scopes.push(Json::object({{"scope", grants::scopeName(scope)},
                                          {"rule", grant->terms.rule()},
                                          {"words", grant->words()}}));
            }
        }
        Json entry = Json::object({
            {"id", approval.id},
            {"run", shown.run},
            {"run_name", shown.runName},
            {"kind", shown.kind},
            {"findings", shown.findings},
            {"summary", shown.summary},
            {"rule", shown.rule},
            {"reason", shown.reason},
            {"digest", shown.digest},
            {"request", shown.request},
            {"count", approval.questions.size()},
            {"grant", scopes.items().empty() ? "" : scopes.items().front()["words"].str()},
            {"scopes", scopes},
            {"scope_limit", limitOf(shown)},
            {"created_ms", shown.createdMs},
            {"expires_ms", shown.expiresMs},
        });
        for (const auto& [name, value] : shown.facts.members()) {
            entry.set(name, value);
        }
        list.push(std::move(entry));
    }
    return list;
}

} // namespace nodgate::supervisor
