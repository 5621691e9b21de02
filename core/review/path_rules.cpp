#include "core/review/path_rules.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <git2/sys/path.h>

#include <algorithm>

namespace nodgate::review {
namespace {

/// HFS+ passes over these characters in a name.
bool isIgnorable(char32_t value) {
    return (value >= 0x200C && value <= 0x200F) || (value >= 0x202A && value <= 0x202E) ||
           (value >= 0x206A && value <= 0x206F) || value == 0xFEFF;
}

bool isDotGit(std::string_view name) {
    std::string plain;
    for (CodePoint next{}; !name.empty(); name.remove_prefix(next.length)) {
        if (next = decodeUtf8(name); !next.valid || next.value == ':') {
            break; // Git stops reading at the first, and NTFS starts a stream's name at the second.
        }
        plain += isIgnorable(next.value) ? "" : toLower(name.substr(0, next.length));
    }
    plain.erase(plain.find_last_not_of(". ") + 1);
    return plain == ".git" || plain == "git~1";
}

bool isGitFile(const std::string& name, git_path_gitfile which) {
    return git_path_is_gitfile(name.c_str(), name.size(), which, GIT_PATH_FS_GENERIC) > 0;
}

std::vector<std::string> namesIn(const std::string& path) {
    return split(replaced(path, "\\", "/"), '/');
}

bool isDangerousUrl(std::string_view url) {
    const bool relative = url.starts_with("./") || url.starts_with("../");
    while (url.starts_with("./") || url.starts_with("../")) {
        url.remove_prefix(url.find('/') + 1);
    }
    if (relative) {
        return url.starts_with(':') || url.starts_with('/');
    }
    const std::size_t scheme = url.find("://");
    if (scheme == url.npos) {
        return url.starts_with('-') || url.find("::") != url.npos;
    }
    const std::string_view rest = url.substr(scheme + 3);
    const std::string_view host = rest.substr(0, rest.find_first_of("/?#"));
    return url.starts_with('-') || url.find("::") < scheme ||
           (!url.starts_with("file:") && (host.empty() || host.ends_with('@')));
}

/// Stricter than git, so as not to need its parser: no escape is let through.
bool isDangerousModuleLine(std::string line) {
    std::erase_if(line, [](char c) { return c == ' ' || c == '\t' || c == '\r' || c == '"'; });
    const auto has = [&line](std::string_view part) { return line.find(part) != std::string::npos; };
    const std::size_t url = line.find("url=");
    return has("\\") || has("%0a") || has("path=-") || has("update=!") || has("[submodule]") ||
           (has("[") && line.find("..") < line.rfind(']')) ||
           (url != std::string::npos && isDangerousUrl(std::string_view(line).substr(url + 4)));
}

bool isOverlongAttributeLine(const std::string& line) {
    return line.size() >= 2048;
}

} // namespace

bool OutOfBounds::covers(const std::string& path, bool isSubmodule) const {
    for (std::size_t slash = path.find('/'); slash != path.npos; slash = path.find('/', slash + 1)) {
        if (m_omissions.contains(path.substr(0, slash + 1))) {
            return true;
        }
    }
    return m_omissions.contains(path) || m_hide.covers(path, isSubmodule);
}

bool isReserved(const std::string& path, const Entry& entry) {
    const std::vector<std::string> names = namesIn(path);
    return std::ranges::any_of(names, [&](const std::string& name) {
        const bool isLast = &name == &names.back();
        const bool isBlob = isLast && !entry.isSubmodule();
        return isDotGit(name) ||
               (!(isLast && entry.isRegular()) && isGitFile(name, GIT_PATH_GITFILE_GITMODULES)) ||
               (!isBlob && isGitFile(name, GIT_PATH_GITFILE_GITATTRIBUTES));
    });
}

void requireHarmlessContent(const std::string& path, std::string_view content) {
    const std::string name = namesIn(path).back();
    const bool modules = isGitFile(name, GIT_PATH_GITFILE_GITMODULES);
    if (!modules && !isGitFile(name, GIT_PATH_GITFILE_GITATTRIBUTES)) {
        return;
    }
    const std::vector<std::string> lines = split(toLower(content), '\n');
    if (modules ? std::ranges::any_of(lines, isDangerousModuleLine)
                : std::ranges::any_of(lines, isOverlongAttributeLine)) {
        throw refused(revealed(path) + " holds a line that git rejects as an attack",
                      "Correct the file in the run, or land the other files alone.");
    }
}

} // namespace nodgate::review
