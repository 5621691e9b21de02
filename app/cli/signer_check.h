#pragma once

#include "app/cli/verb.h"
#include "core/receipts/signers.h"

namespace nodgate::cli {

/// Whose signature `nodgate verify` was told to require, and what this user knows of a signer.
/// Keys are public keys as text.
class SignerCheck {
public:
    /// Reads --key, --trusted and --signers. It makes no state, and needs none but for --trusted.
    explicit SignerCheck(const Arguments& arguments);

    bool demanded() const { return m_key || m_list; }
    /// Throws a refusal for a signer other than those demanded.
    void require(const std::string& signer) const;

    /// The members `signer_checked`, `signer_name` and `signer_state` of the result.
    Json describe(const std::string& signer) const;
    /// The same for people, of a signer that has passed.
    std::string inWords(const std::string& signer) const;

private:
    std::optional<std::string> nameOf(const std::string& signer) const;
    /// The key, and whose it is where that is known.
    std::string labelled(const std::string& signer) const;

    receipts::Signers m_known;
    std::optional<std::string> m_key;
    std::optional<receipts::Signers> m_list;
    std::string m_listName;
};

} // namespace nodgate::cli
