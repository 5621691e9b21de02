#pragma once

#include "core/base/files.h"
#include "core/base/json.h"

#include <functional>
#include <memory>

namespace nodgate::store {

struct StoredReceipt {
    std::int64_t seq = 0;
    std::string line;
};

/// A piece of a run's terminal history.
struct Chunk {
    std::int64_t id = 0; ///< Set by the store; grows within a run.
    std::int64_t ms = 0; ///< Since the run's start.
    char kind = 'o';     ///< 'o': bytes that the agent wrote. 'r': a resize, as "COLSxROWS".
    std::string data;
};

/// One connection to the database, for one thread. Every failure throws an Error.
/// Opening makes the database, migrates an older one and refuses a newer one.
class Store {
public:
    explicit Store(const fs::path& file);
    ~Store();

    /// Runs `work` in one transaction, which is on disk when this returns, or undone where it throws.
    void transaction(const std::function<void()>& work);
    /// Runs `work`, whose reads all see the database as the first of them did. Writers do not wait.
    void snapshot(const std::function<void()>& work);

    /// A run's record is the object that docs/protocol.md describes.
    void putRun(const std::string& run, const Json& record);
    /// Null where there is none.
    Json run(const std::string& run);
    /// With its receipts, transcript and files.
    void removeRun(const std::string& run);
    /// Oldest first.
    std::vector<Json> runs();

    void addReceipt(const std::string& run, const StoredReceipt& receipt);
    /// In order, from the one after `afterSeq`. Sequence numbers start at 1.
    std::vector<StoredReceipt> receipts(const std::string& run, std::int64_t afterSeq, int limit);
    /// `seq` is 0 where the run has none.
    StoredReceipt lastReceipt(const std::string& run);

    /// Gives `take` the receipts of all runs that name a `scope`, newest first from the one before
    /// `position`, until it returns false.
    void answers(std::int64_t position, const std::function<bool(std::int64_t, const std::string&)>& take);

    void addChunk(const std::string& run, const Chunk& chunk);
    /// In order, from the one after `afterId`, until they hold `maxBytes` or more.
    std::vector<Chunk> chunks(const std::string& run, std::int64_t afterId, std::size_t maxBytes);
    /// The data of the run's first 'r' chunk; empty where it has none.
    std::string firstResize(const std::string& run);

    /// Whole files of a run's evidence, by their name in the bundle: "changes.patch", "policy/DIGEST.yaml".
    void putFile(const std::string& run, const std::string& name, std::string_view content);
    /// Empty where there is none.
    std::string file(const std::string& run, const std::string& name);
    std::vector<std::string> fileNames(const std::string& run);

private:
    struct Connection;
    std::unique_ptr<Connection> m_connection;
};

} // namespace nodgate::store
