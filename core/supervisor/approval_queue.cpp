#include "core/supervisor/approval_queue.h"

#include "core/base/digest.h"
#include "core/base/error.h"

#include <algorithm>

namespace nodgate::supervisor {
namespace {

std::string newApprovalId() {
    return "a" + randomHex(5);
}

/// An answer about a host says nothing about a secret on its way there, so findings count too.
std::pair<std::string, std::string> likeness(const Question& question) {
    Json parts = Json::array({question.kind, question.host, question.rule});
    if (question.kind == "command" || question.kind == "edit") {
        parts.push(question.digest).push(question.summary);
    }
    for (const Json& finding : question.findings.items()) {
        parts.push(finding["id"]);
    }
    return {question.run, parts.dump()};
}

std::string grantText(const Question& shown) {
    if (shown.kind == "command" || shown.kind == "edit") {
        return "Exactly this " + shown.kind + ", until this run ends or its policy changes";
    }
    const char* const what = shown.kind == "sql"    ? "Statements"
                             : shown.kind == "http" ? "Requests"
                                                    : "Messages";
    return what + (" for " + shown.host) + " that " + shown.rule + " asks about" +
           (shown.findings.items().empty() ? "" : ", with the same findings") +
           ", until this run ends or its policy changes";
}

} // namespace

std::optional<std::string> ApprovalQueue::grantFor(const Question& question) const {
    const auto found = m_grants.find(likeness(question));
    return found != m_grants.end() ? std::optional(found->second) : std::nullopt;
}

void ApprovalQueue::ask(Question question) {
    std::size_t ofRun = 0;
    Approval* shared = nullptr;
    for (Approval& approval : m_approvals) {
        ofRun += approval.questions.front().run == question.run ? 1 : 0;
        shared = likeness(approval.questions.front()) == likeness(question) ? &approval : shared;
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

std::size_t ApprovalQueue::answer(const std::string& approval, Answer answer, std::string_view digest) {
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
    const bool allowed = answer.verdict == Verdict::Allow;
    answer.forRun = answer.forRun && allowed;
    answer.approval = approval;
    if (answer.forRun) {
        m_grants[likeness(shown)] = approval;
    }
    const auto taken = take([&, shownId = shown.id](const Approval& each, const Question& question) {
        return each.id == approval && (!allowed || answer.forRun || question.id == shownId);
    });
    for (const auto& entry : taken) {
        entry.second.settle(answer);
    }
    return taken.size();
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

void ApprovalQueue::forget(const std::string& run) {
    std::erase_if(m_grants, [&](const auto& grant) { return grant.first.first == run; });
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
            {"grant", grantText(shown)},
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
