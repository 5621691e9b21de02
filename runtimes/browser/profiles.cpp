#include "runtimes/browser/profiles.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

namespace nodgate::runtime {
namespace {

constexpr std::size_t longestProfileName = 64;

/// The number is that of this layout. Chromium versions what lies in a profile.
fs::path profilesFolder(const Paths& paths) {
    return paths.data / "browser-profiles" / "1";
}

} // namespace

void checkProfileName(const std::string& name) {
    const auto plain = [](unsigned char c) {
        return std::isalnum(c) != 0 || c == '-' || c == '_' || c == '.';
    };
    if (name.empty() || name.size() > longestProfileName || name.starts_with('.') || name.starts_with('-') ||
        !std::ranges::all_of(name, plain)) {
        throw badInput(
            "\"" + revealed(elided(name, longestProfileName)) + "\" cannot name a browser profile",
            "Use up to 64 letters, digits, dots, dashes and underscores, a letter or digit first.");
    }
}

std::vector<std::string> keptProfileNames(const Paths& paths) {
    std::vector<std::string> names;
    std::error_code missing;
    for (const auto& entry : fs::directory_iterator(profilesFolder(paths), missing)) {
        names.push_back(entry.path().filename());
    }
    std::ranges::sort(names);
    return names;
}

KeptProfile::KeptProfile(const Paths& paths, const std::string& name)
    : m_folder(profilesFolder(paths) / name) {
    checkProfileName(name);
    makePrivateDirectory(m_folder);
    m_lock.reset(::open(m_folder.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!m_lock || ::flock(m_lock.get(), LOCK_EX | LOCK_NB) != 0) {
        throw errno == EWOULDBLOCK
            ? refused("the browser profile " + name + " is in use, and serves one run at a time",
                      "`nodgate browser profiles` names that run. Wait for it, or stop it.")
            : systemError("cannot open the browser profile " + name);
    }
}

} // namespace nodgate::runtime
