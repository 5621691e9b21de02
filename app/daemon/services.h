#pragma once

#include "core/base/paths.h"
#include "core/receipts/ledger.h"
#include "core/supervisor/approval_queue.h"
#include "core/trust/scores.h"

namespace nodgate::server {

class ClockWatch;
class Post;
class SpareGit;

/// Hears what clients may want to know.
class Observer {
public:
    virtual ~Observer() = default;

    virtual void runChanged(const Json& run) = 0;
    virtual void runRemoved(const std::string& run) = 0;
    virtual void workflowChanged(const Json& workflow) = 0;
    virtual void workflowRemoved(const std::string& workflow) = 0;
    virtual void receiptAdded(const std::string& run, std::int64_t seq) = 0;
    virtual void approvalsChanged() = 0;
    virtual void grantsChanged() = 0;
    virtual void identitiesChanged() = 0;
    virtual void frameDrawn(const std::string& run, std::string_view frame, bool full,
                            std::int64_t number) = 0;
};

/// What all runs share.
struct Services {
    const Paths& paths;
    store::Store& store; ///< For reading; the ledger writes.
    receipts::Ledger& ledger;
    supervisor::ApprovalQueue& approvals;
    grants::Book& grants;
    trust::Scores& scores;
    Observer& observer;
    SpareGit& git;
    receipts::Keyring& keys;
    Post* post = nullptr;
    ClockWatch* clock = nullptr; ///< The time for approvals and grants.
    /// How many receipts could not be stored so far, and why the last could not.
    std::int64_t lostReceipts = 0;
    std::string lastLoss;
    std::uint16_t apiPort = 0;    ///< Where the REST API listens, which no gate may reach; 0 while it is off.
    std::int64_t lastStartMs = 0; ///< The uptime at which a run last began to start.

    /// The key that signs the chain of this run or workflow; the current one where it has none yet.
    receipts::SigningKey keyOfChain(const std::string& id) const {
        return keys.rotated() ? keys.keyOfReceipt(store.lastReceipt(id).line) : keys.current();
    }
};

} // namespace nodgate::server
