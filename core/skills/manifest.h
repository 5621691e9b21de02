#pragma once

#include "core/base/json.h"
#include "core/receipts/signing_key.h"
#include "core/skills/package.h"

namespace nodgate::skills {

/// What a signer vouches for. Every object of this type has a sound signature; whose is another question.
class Manifest {
public:
    /// `folder` is where the package came from. Departures from the specification go to `warnings`.
    static Manifest sign(const Package& package, const fs::path& folder, const receipts::SigningKey& key,
                         std::vector<std::string>& warnings);
    /// Throws unless the signature holds.
    static Manifest read(std::string_view text, const fs::path& folder);
    /// The package's own. Throws where it has none, or any file differs from it. The files take the
    /// modes that were signed, which an archive may have lost.
    static Manifest verify(Package& package, const fs::path& folder);

    const std::string& name() const { return m_signed["name"].str(); }
    const std::string& description() const { return m_signed["description"].str(); }
    const std::string& signer() const { return m_signed["signer"].str(); }
    const Json& needs() const { return m_needs; }
    const Json& files() const { return m_signed["files"]; }
    /// SHA-256 of all that is signed.
    std::string digest() const;
    /// The content of its file.
    std::string text() const;

private:
    Manifest(Json content, std::string signature, const fs::path& folder);

    Json m_signed;
    std::string m_signature;
    Json m_needs;
};

} // namespace nodgate::skills
