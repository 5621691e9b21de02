#pragma once

#include "core/base/json.h"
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
    bool forRun = false;  ///< Also allows like requests for the rest of the run.
    std::string approval; ///< Filled in by the queue: the approval that was answered.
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
    std::int64_t createdMs = 0;
    std::int64_t expiresMs = 0;
    /// Called exactly once, unless the question is withdrawn.
    std::function<void(const Answer&)> settle;
};

/// Everything that waits, over all runs. It has no clock of its own: callers pass the time.
///
/// Requests of one run that one rule stopped on their way to one host, with like findings,
/// share an approval, which
/// shows the oldest. An id stands for that one request: when it leaves, the rest get a new id, so
/// an answer can never release something that its sender did not see.
class ApprovalQueue {
public:
    static constexpr std::size_t mostApprovalsOfARun = 100;

    explicit ApprovalQueue(std::function<void()> changed) : m_changed(std::move(changed)) {}

    /// The approval whose "for this run" answer covers the question, if there is one.
    std::optional<std::string> grantFor(const Question& question) const;
    /// Queues the question, or denies it at once where its run has too many approvals waiting.
    void ask(Question question);
    /// Allow releases the request shown; deny, or allow for the run, answers all that share the
    /// approval. Returns how many. Throws where it no longer waits, or `digest` is set and not its own.
    std::size_t answer(const std::string& approval, Answer answer, std::string_view digest = {});
    void withdraw(const std::string& run, std::int64_t question);
    /// Denies what has waited past its time.
    void expire(std::int64_t nowMs);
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
    /// Takes out the questions that `chosen` picks, each with the id of its approval.
    std::vector<std::pair<std::string, Question>>
    take(const std::function<bool(const Approval&, const Question&)>& chosen);

    std::function<void()> m_changed;
    std::vector<Approval> m_approvals;
    std::map<std::pair<std::string, std::string>, std::string> m_grants; ///< By run and likeness.
};

} // namespace nodgate::supervisor
