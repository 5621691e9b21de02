#pragma once

#include "core/bundle/verify.h"
#include "core/receipts/receipt.h"

#include <deque>
#include <future>

namespace nodgate::bundle {

/// Checks receipts.jsonl against a manifest whose signature holds. Each fault throws a refusal.
class ChainCheck {
public:
    /// `manifest` must outlive the check.
    ChainCheck(const receipts::PublicKey& key, const Json& manifest, EachReceipt each);

    /// Lines are checked on all cores, so a fault may show only in a later call.
    void feed(std::string_view bytes);
    /// Checks every whole line that was fed.
    void catchUp();
    /// After catchUp(). Returns the seal's detail, or null where the chain has no seal.
    Json finish() const;
    /// How many receipts have held so far.
    std::int64_t sound() const { return m_head.seq; }

private:
    /// What can be found out about a line without those before it.
    struct Line {
        std::string_view text;
        bool isSigned = false;
        std::string hash;
        Json receipt; ///< Null where it is left to be parsed in its turn.
    };
    struct Batch {
        std::string text;
        std::future<std::vector<Line>> lines; ///< After the text, which its thread reads.
    };

    static std::vector<Line> examine(const receipts::PublicKey& key, std::string_view text);
    void startBatch(std::launch how);
    void checkOldestBatch();
    void checkLine(Line& line);
    void checkDelegation(const Json& receipt) const;
    void checkSeal(const Json& seal) const;
    void require(bool condition, std::string_view problem) const;

    receipts::PublicKey m_key;
    const Json& m_manifest;
    bool m_workflow;
    const Json& m_record;
    EachReceipt m_each;
    receipts::Head m_head;
    Json m_seal;
    std::string m_unread;     ///< What has arrived since the last batch.
    std::size_t m_whole = 0;  ///< How much of that is whole lines.
    std::size_t m_queued = 0; ///< The bytes of all batches.
    std::deque<Batch> m_batches;
};

/// What a seal admits was never recorded, one sentence a kind.
std::vector<std::string> gapsOf(const Json& sealDetail);

} // namespace nodgate::bundle
