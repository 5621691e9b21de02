#pragma once

#include "core/base/files.h"
#include "core/grants/terms.h"

#include <optional>

namespace nodgate::grants {

enum class Scope { Once, Run, Repo, Time };

std::string_view scopeName(Scope scope);
std::optional<Scope> parseScope(std::string_view name);

constexpr std::int64_t longestGrantSeconds = std::int64_t{30} * 24 * 3600;
/// The seconds of a text such as "90s", "15m", "1h30m" or "2d".
std::optional<std::int64_t> parseDuration(std::string_view text);

/// The canonical top folder of the repository that `folder` lies in, or else that folder.
std::string repositoryOf(const fs::path& folder);

/// What grants need to know of a live run.
struct Standing {
    std::string run;
    std::vector<std::string> repos;
    bool narrowed = false;
};

/// A lasting answer.
struct Grant {
    std::string id;
    Scope scope = Scope::Run;
    Terms terms;
    std::string run; ///< Where it was made.
    std::string runName;
    std::vector<std::string> repos; ///< That run's.
    std::string approval;
    std::string by;
    std::int64_t createdMs = 0;
    std::int64_t expiresMs = 0; ///< 0 for none.
    std::int64_t uses = 0;

    /// A run with a repository that the grant does not name could send that one's files too.
    bool appliesTo(const Standing& standing, std::int64_t nowMs) const;
    /// Whose runs it covers, and how long.
    std::string reach() const;
    std::string words() const { return terms.words() + ", " + reach(); }

    /// As docs/protocol.md describes.
    Json toJson() const;
    Json stored() const;
    static Grant fromStored(const Json& json);
};

} // namespace nodgate::grants
