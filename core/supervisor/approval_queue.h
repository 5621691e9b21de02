#pragma once

#include "core/grants/book.h"
#include "core/grants/claim.h"
#include "core/model/verdict.h"

#include <deque>
#include <functional>
#include <map>
#include <optional>

namespace nodgate::supervisor {

struct Answer {
    Verdict verdict = Verdict::Deny;
    std::string by;
    std::string note;
    grants::Scope scope = grants::Scope::Once;
    bool shown = false;              ///< Filled in by the queue: the person saw this very request.
    std::vector<std::string> grants; ///< Filled in by the queue: those that allow it.
    std::string approval;            ///< Filled in by the queue: the approval that was answered.
};

/// A request that waits for a person.
struct Question {
    std::string run;
    std::string runName;
    std::int64_t id = 0; ///< Unique within its run.
    std::string kind = "http";
    std::string host; ///< With the port.
    std::string rule;
    std::string reason;
    std::string summary;
    std::string digest;
    Json request;
    Json findings = Json::array();
    Json facts = Json::object(); ///< Further members of its approval, such as `cwd` and `paths`.
    grants::Claim claim;
    std::int64_t createdMs = 0;
    std::int64_t expiresMs = 0;
    /// Called exactly once, unless the question is withdrawn.
    std::function<void(const Answer&)> settle;
};

/// Everything that waits, over all runs. It has no clock of its own: callers pass the time.
///
/// Requests of one run that would make the same grant for it share an approval, which shows the
/// oldest; commands and edits only where they are the same. An id stands for that one request: when
/// it leaves, the rest get a new id, so an answer can never release something that its sender did
/// not see.
class ApprovalQueue {
public:
    static constexpr std::size_t mostApprovalsOfARun = 100;

    ApprovalQueue(grants::Book& book, std::function<void()> changed)
        : m_book(book), m_changed(std::move(changed)) {}

    /// A run has started, or its policy has changed: see forget().
    void enrol(grants::Standing standing);
    /// The live runs that the grant applies to.
    std::vector<std::string> runsUnder(const grants::Grant& grant, std::int64_t nowMs) const;
    /// The grants that answer the question, each with one use more; empty where it must be asked.
    std::vector<std::string> useGrants(const Question& question, std::int64_t nowMs);
    /// Queues the question, or denies it at once where its run has too many approvals waiting.
    void ask(Question question);
    /// The grant that allowing for `scope` would make. Throws where that is not on offer, where the
    /// approval no longer waits, or where `digest` is set and not its own.
    grants::Grant offer(const std::string& approval, grants::Scope scope, std::string_view digest = {}) const;
    /// Allow releases the request shown, and where a grant was made all that grants now cover. Deny
    /// answers all that share the approval. Returns how many. Throws as offer() does.
    std::size_t answer(const std::string& approval, Answer answer, std::string_view digest = {},
                       std::int64_t nowMs = 0);
    void denyAll(const std::string& by, const std::string& note);
    void withdraw(const std::string& run, std::int64_t question);
    /// Denies what has waited past its time.
    void expire(std::int64_t nowMs);
    /// The clock has been set by so much. Each question keeps the time that it had left.
    void moveTimes(std::int64_t stepMs);
    /// The run's policy has changed, or it has ended: its grants go, and its approvals get new ids.
    void forget(const std::string& run);

    std::optional<std::int64_t> nextExpiry() const;
    bool waits(const std::string& run) const;
    /// Oldest first, as docs/protocol.md describes.
    Json toJson() const;

private:
    struct Approval {
        std::string id;
        std::deque<Question> questions;
    };
    const Question& shownBy(const std::string& approval, std::string_view digest) const;
    grants::Standing standingOf(const std::string& run) const;
    /// Why the question can get no grant that outlasts its run; empty where it can.
    std::string limitOf(const Question& question) const;
    std::optional<grants::Grant> draft(const Question& question, grants::Scope scope) const;
    /// Takes out the questions that `chosen` picks, each with the id of its approval.
    std::vector<std::pair<std::string, Question>>
    take(const std::function<bool(const Approval&, const Question&)>& chosen);

    grants::Book& m_book;
    std::function<void()> m_changed;
    std::vector<Approval> m_approvals;
    std::map<std::string, grants::Standing> m_standings;
};

} // namespace nodgate::supervisor
