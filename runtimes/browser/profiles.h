#pragma once

#include "core/base/fd.h"
#include "core/base/paths.h"

#include <vector>

namespace nodgate::runtime {

/// Throws a bad-input Error.
void checkProfileName(const std::string& name);
/// In order.
std::vector<std::string> keptProfileNames(const Paths& paths);

/// A kept profile of the browser, which is its holder's alone. The hold ends with the process too.
class KeptProfile {
public:
    /// Makes it where it is missing. Throws where it is held already.
    KeptProfile(const Paths& paths, const std::string& name);

    const fs::path& folder() const { return m_folder; }

private:
    fs::path m_folder;
    Fd m_lock;
};

} // namespace nodgate::runtime
