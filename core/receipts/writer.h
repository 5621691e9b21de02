#pragma once

#include "core/receipts/cast.h"
#include "core/receipts/ledger.h"
#include "core/receipts/receipt.h"

#include <deque>
#include <map>
#include <optional>
#include <set>

namespace nodgate::receipts {

/// What a seal binds besides the chain. It is measured a slice at a time, so that a large transcript
/// or patch does not hold up other runs.
struct SealDigests {
    std::optional<CastReader> cast; ///< Absent where the transcript was measured as it was stored.
    FileDigest transcript;
    FileDigest patch;
};

/// One call to the ledger, and later its outcome.
struct Job {
    enum class Type { Open, Append, Chunk, Record, Seal, Reopen, Policy, Remove, Flush };

    Type type;
    std::string run;
    Ledger::Done done;
    Event event;
    Json record;
    std::string file;     ///< The policy for Open and Policy, the patch for Seal.
    std::string fileName; ///< Where an Append brings `file` along.
    store::Chunk chunk;
    std::unique_ptr<SealDigests> digests;
    bool unhurried = false;

    std::string failure;
    std::int64_t seq = 0;
};

/// The ledger's work without its thread: turns jobs into signed chains, one transaction a group.
class Writer {
public:
    Writer(const fs::path& database, Keyring keys) : m_store(database), m_keys(std::move(keys)) {}

    /// Takes a group from the front of `backlog`, stores it and returns it with its outcomes.
    /// A seal that is still being measured stays, as does whatever must follow it.
    /// While a group holds only unhurried jobs, it calls `awaitMore`, which may add to the backlog.
    std::vector<Job> commitGroup(std::deque<Job>& backlog, const std::function<void()>& awaitMore);

private:
    /// The digest of the chunks that are on disk so far, which spares the seal reading them all again.
    struct RunningCast {
        CastWriter writer;
        FileDigest digest;
    };
    struct Chain {
        Head head;
        bool interrupted = false; ///< An earlier ledger opened it, and may have lost its last writes.
        std::int64_t lostReceipts = 0;
        std::int64_t lostChunks = 0;
        std::optional<SigningKey> key; ///< Found when it is first needed.
    };

    void addToGroup(std::deque<Job>& backlog, std::vector<Job>& group);
    bool measureSlice(Job& seal);
    void measureChunk(const Job& job);
    void apply(Job& job);
    void openChain(Job& job);
    void reopenChain(Job& job);
    void changePolicy(Job& job, Chain& chain);
    void sealChain(Job& job, Chain& chain);
    void addReceipt(Job& job, Chain& chain);
    Chain& chainOf(const std::string& run);
    void rollBack();
    void settle(const Job& job);

    store::Store m_store;
    Keyring m_keys;
    std::map<std::string, Chain> m_chains;
    /// Of the runs that this ledger has opened, until anything of theirs fails to be stored.
    std::map<std::string, RunningCast> m_casts;
    std::string m_castPiece;
    std::map<std::string, Head> m_committedHeads; ///< Of the chains that the open transaction has moved.
};

} // namespace nodgate::receipts
