#pragma once

#include "core/model/event.h"
#include "core/receipts/keyring.h"
#include "core/store/store.h"

#include <chrono>

namespace nodgate::receipts {

/// The only writer of evidence. It signs and stores on a thread of its own, and commits whatever
/// has queued up as one group, so many receipts share one disk sync. Work is done in call order,
/// except that other runs overtake a seal while it measures its transcript and patch.
class Ledger {
public:
    /// `failure` is empty once the work is on disk. `seq` is the receipt's, where there is one.
    using Done = std::function<void(const std::string& failure, std::int64_t seq)>;
    /// Called on the ledger's thread once a group, with a function that runs the group's Done
    /// callbacks. The owner runs that on its own thread.
    using Deliver = std::function<void(std::function<void()>)>;

    Ledger(const fs::path& database, const Keyring& keys, Deliver deliver,
           std::chrono::milliseconds patience = std::chrono::milliseconds(2));
    /// Finishes what is queued.
    ~Ledger();

    /// Stores the run's record and policy, and its first receipt. Every receipt of the run carries
    /// the digests of record["task"] and of `policyText`. The chain is signed, for good, by the key that
    /// record["identity"] acts for, or else by the current one.
    void open(const Json& record, std::string policyText, Event first, Done done);
    /// Adds a receipt. A run that an earlier ledger opened goes on from its last stored receipt.
    /// Fails for a sealed run.
    void append(const std::string& run, Event event, Done done = {});
    /// The same for a receipt that no action waits for. Its commit waits up to `patience` for other work,
    /// so that an agent's next request need not queue behind a sync of its last one's result.
    void appendUnhurried(const std::string& run, Event event, Done done = {});
    /// Adds a receipt, and with it the file of the bundle that it speaks of.
    void attach(const std::string& run, Event event, std::string name, std::string content, Done done);
    void addChunk(const std::string& run, store::Chunk chunk, Done done = {});
    void putRun(const Json& record, Done done = {});
    /// Stores the final record and patch, and ends the chain with a seal that binds the number of
    /// receipts, the transcript and the patch. `detail` is added to the seal's own.
    void seal(const Json& record, std::string patch, Json detail, Done done);
    /// Goes on after a seal with a `reopen` receipt, so that the run can be sealed again.
    void reopen(const Json& record, Event event, Done done);
    /// Stores another policy. `event`, and every receipt after it, carries its digest.
    void changePolicy(const std::string& run, std::string policyText, Event event, Done done);
    /// Deletes a run and all its evidence.
    void remove(const std::string& run, Done done);
    /// Calls `done` once everything queued before it has been tried.
    void flush(Done done);

private:
    struct State;
    std::unique_ptr<State> m_state;
};

} // namespace nodgate::receipts
