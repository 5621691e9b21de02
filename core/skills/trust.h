#pragma once

#include "core/model/finding.h"
#include "core/receipts/signers.h"

namespace nodgate::skills {

/// What the user has said of skills: whose signature counts, and which findings they have read.
class Trust {
public:
    /// Reads `file`, if it is there. The user's own keys count, but for those that are distrusted.
    Trust(fs::path file, const receipts::Keyring& own);

    const receipts::Signers& signers() const { return m_signers; }
    void addSigner(std::string_view key, const std::string& name);
    void removeSigner(std::string_view keyOrName);

    /// An acceptance holds for one manifest, and so for exactly its files.
    bool accepts(const std::string& digest, const Finding& finding) const;
    void accept(const std::string& digest, const std::vector<Finding>& findings);

private:
    void save() const;

    fs::path m_file;
    receipts::Signers m_signers;
    Json m_accepted;
};

} // namespace nodgate::skills
