#pragma once

#include "core/base/fd.h"
#include "core/base/files.h"

#include <vector>

namespace nodgate::browser {

/// Carries files between the agent and Chromium, which see nothing of each other's. An agent's path is
/// resolved in the agent's own file system, so no link in it leads to the browser's profile.
class Files {
public:
    static constexpr std::int64_t largestDownload = std::int64_t{1} << 30;

    /// `folder` holds Chromium's `uploads` and `downloads`.
    Files(Fd agentRoot, fs::path folder) : m_root(std::move(agentRoot)), m_folder(std::move(folder)) {}

    /// What the worker must be able to write.
    std::vector<std::string> reach() const;

    /// Copies a file of the agent's, and returns where Chromium finds it. Throws.
    std::string lend(const std::string& path);
    /// Moves a download into the agent's `folder`, under a name that is free. Returns its path. Throws.
    std::string deliver(const std::string& guid, const fs::path& folder, const std::string& name) const;
    void discard(const std::string& guid) const;
    void clear() const;

private:
    Fd openInside(const fs::path& path, int flags) const;

    Fd m_root;
    fs::path m_folder;
    std::int64_t m_lent = 0;
    std::int64_t m_lentBytes = 0;
};

} // namespace nodgate::browser
