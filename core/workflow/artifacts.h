#pragma once

#include "core/base/files.h"
#include "core/base/json.h"
#include "core/base/masker.h"

namespace nodgate::workflow {

constexpr std::size_t largestArtifact = std::size_t{64} << 20;

struct Artifact {
    std::string name;
    std::string sha256;
    std::int64_t bytes = 0;

    Json toJson() const;
    static Artifact fromJson(const Json& json);
};

/// Files by their digest. Any thread may use it. Every failure throws an Error.
class ArtifactStore {
public:
    explicit ArtifactStore(fs::path folder) : m_folder(std::move(folder)) {}

    /// On disk when this returns.
    Artifact put(const std::string& name, std::string_view bytes) const;
    /// Refuses bytes that no longer have the digest.
    std::string read(const Artifact& artifact) const;

private:
    fs::path m_folder;
};

/// A regular file directly in a folder that an agent could write to. No symlink is followed.
std::string readOutput(const fs::path& folder, const std::string& name);
/// A regular file of the user's.
std::string readInputFile(const fs::path& file);
/// Masking would change an artifact behind its maker's back, so one that holds a secret is refused.
void requireNoSecret(const std::string& what, std::string_view bytes, const Masker& secrets);

} // namespace nodgate::workflow
