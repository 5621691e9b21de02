#pragma once

#include "core/bundle/verify.h"
#include "core/receipts/receipt.h"

namespace nodgate::bundle {

/// Checks receipts.jsonl against a manifest whose signature holds. Each fault throws a refusal.
class ChainCheck {
public:
    /// `manifest` must outlive the check.
    ChainCheck(const receipts::PublicKey& key, const Json& manifest, EachReceipt each);

    void feed(std::string_view bytes);
    /// Returns the seal's detail, or null where the chain has no seal.
    Json finish() const;
    /// How many receipts have held so far.
    std::int64_t sound() const { return m_head.seq; }

private:
    void checkLine(std::string_view line);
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
    std::string m_line; ///< As much of the next line as has arrived.
};

/// What a seal admits was never recorded, one sentence a kind.
std::vector<std::string> gapsOf(const Json& sealDetail);

} // namespace nodgate::bundle
