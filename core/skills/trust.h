#pragma once

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/model/finding.h"

namespace nodgate::skills {

/// What the user has said of skills: whose signature counts, and which findings they have read.
class Trust {
public:
    /// Reads `file`, if it is there. The user's own key is always trusted.
    Trust(fs::path file, std::string ownKey);

    /// `[{key, name}]`, the user's own first.
    Json signers() const;
    /// Nothing for a key that is not trusted.
    std::optional<std::string> nameOf(const std::string& key) const;
    void addSigner(std::string_view key, const std::string& name);
    void removeSigner(std::string_view keyOrName);

    /// An acceptance holds for one manifest, and so for exactly its files.
    bool accepts(const std::string& digest, const Finding& finding) const;
    void accept(const std::string& digest, const std::vector<Finding>& findings);

private:
    void save() const;

    fs::path m_file;
    std::string m_ownKey;
    Json::Array m_signers;
    Json m_accepted = Json::object();
};

} // namespace nodgate::skills
