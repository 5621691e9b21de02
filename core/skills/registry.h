#pragma once

#include "core/skills/manifest.h"
#include "core/skills/trust.h"

namespace nodgate::skills {

/// A skill that has passed every check but a policy's.
struct Skill {
    Manifest manifest;
    Package package;
    std::vector<Finding> findings; ///< Each was accepted by the user.
};

/// The user's skills, each a copy in a folder of its name. Nothing in it is believed without its
/// signature. Make one for each use; callers that change it must take turns.
class Registry {
public:
    /// `data` is nodgate's own folder.
    Registry(const fs::path& data, const receipts::Keyring& own);

    Trust& trust() { return m_trust; }

    struct Consent {
        bool replace = false;  ///< Also a skill of the same name that another has signed.
        bool findings = false; ///< The user has read what the scan reports.
    };
    Skill add(const fs::path& folder, Consent consent);
    void remove(std::string_view name);
    /// Checks signature, signer and files, and scans them. Throws where anything is wrong.
    Skill load(std::string_view name) const;

    enum class Depth {
        Manifest, ///< Signature and signer.
        Files,    ///< Also each file's digest.
    };
    /// By name, as summary() has them. Where one fails a check, `problem` says why.
    Json::Array list(Depth depth) const;
    /// `{name, description, digest, signer, signer_name, permissions, problem}`
    Json summary(const Manifest& manifest) const;

private:
    std::vector<std::string> names() const;
    fs::path folderOf(std::string_view name) const;
    void requireTrusted(const Manifest& manifest) const;
    void requireInPlace(const Manifest& manifest, const fs::path& folder) const;
    void requireAccepted(const Skill& skill) const;
    void requireSameSigner(const Manifest& manifest) const;

    fs::path m_folder;
    Trust m_trust;
};

} // namespace nodgate::skills
