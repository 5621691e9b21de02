#include "core/workspace/source.h"

#include "core/base/error.h"
#include "core/base/paths.h"
#include "core/base/text.h"
#include "core/workspace/limits.h"

#include <unistd.h>

#include <algorithm>

namespace nodgate::workspace {
namespace {

std::string setting(git_config* config, const char* name) {
    Buffer value;
    return git_config_get_string_buf(&value.raw, config, name) == 0 ? value.text() : "";
}

fs::path userFile(git_config* config, const char* name, const char* usualName) {
    Buffer value;
    if (git_config_get_path(&value.raw, config, name) == 0) {
        return value.text();
    }
    const fs::path xdg = environmentValue("XDG_CONFIG_HOME");
    return (xdg.empty() ? fs::path(environmentValue("HOME")) / ".config" : xdg) / "git" / usualName;
}

void addObjectFolder(std::vector<fs::path>& folders, const fs::path& path) {
    std::error_code missing;
    const fs::path folder = fs::canonical(path, missing);
    if (missing || std::ranges::find(folders, folder) != folders.end()) {
        return;
    }
    folders.push_back(folder);
    for (const std::string& line : split(readOptionalFile(folder / "info/alternates"), '\n')) {
        if (!line.empty() && !line.starts_with('#')) {
            addObjectFolder(folders, folder / line);
        }
    }
}

void readHead(Source& source) {
    Reference head;
    check(git_reference_lookup(head.out(), source.repository, "HEAD"), "read HEAD");
    if (const char* target = git_reference_symbolic_target(head)) {
        source.branch = target;
    }
    git_oid id;
    if (const int result = git_reference_name_to_id(&id, source.repository, "HEAD");
        result != GIT_ENOTFOUND) {
        check(result, "read HEAD");
        source.head = &id;
    }
}

void readSettings(Source& source) {
    const Config config = configOf(source.repository);
    source.userName = setting(config, "user.name");
    source.userEmail = setting(config, "user.email");
    source.originUrl = withoutCredentials(setting(config, "remote.origin.url"));
    source.autoCrlf = setting(config, "core.autocrlf");
    source.globalIgnoreFile = userFile(config, "core.excludesfile", "ignore");
    source.globalAttributesFile = userFile(config, "core.attributesfile", "attributes");
}

/// libgit2 passes over a .git that it may not read, and would find none, or an outer one.
void requireReadableRepository(const fs::path& start) {
    for (fs::path folder = start; folder.has_relative_path(); folder = folder.parent_path()) {
        const fs::path git = folder / ".git";
        if (::access(git.c_str(), F_OK) == 0) {
            if (::access(git.c_str(), R_OK) != 0) {
                throw systemError("cannot read " + git.string());
            }
            return;
        }
    }
}

} // namespace

std::string withoutCredentials(const std::string& url) {
    const std::size_t schemeEnd = url.find("://");
    if (url.find("::") < std::min(schemeEnd, url.find('['))) {
        return ""; // A remote helper's address may be a whole command line.
    }
    const std::size_t start = schemeEnd == std::string::npos ? 0 : schemeEnd + 3;
    const std::string scheme = url.substr(0, start);
    const bool ssh = scheme.empty() || scheme.find("ssh") != std::string::npos;
    std::string rest = url.substr(start);
    // People paste passwords with a bare "/" too, so the last "@" counts wherever it stands.
    if (const std::size_t at = rest.rfind('@'); at != std::string::npos && !rest.starts_with('/')) {
        const std::string user = ssh ? rest.substr(0, std::min(at, rest.find(':'))) + '@' : "";
        rest = user + rest.substr(at + 1);
    }
    return scheme + rest.substr(0, rest.find_first_of("?#"));
}

std::string readOptionalFile(const fs::path& path) {
    std::error_code missing;
    const bool readable = fs::is_regular_file(path, missing) && ::access(path.c_str(), R_OK) == 0;
    return readable ? readFile(path, 64 * mebibyte) : "";
}

std::optional<Source> Source::find(const fs::path& folder) {
    requireReadableRepository(folder);
    Source source;
    const int result = git_repository_open_ext(source.repository.out(), folder.c_str(),
                                               GIT_REPOSITORY_OPEN_CROSS_FS, nullptr);
    if (result == GIT_ENOTFOUND) {
        return std::nullopt;
    }
    check(result, "open the repository at " + folder.string());
    source.gitFolder = fs::canonical(git_repository_path(source.repository));
    source.commonFolder = fs::canonical(git_repository_commondir(source.repository));
    source.top =
        source.isBare() ? source.gitFolder : fs::canonical(git_repository_workdir(source.repository));
    addObjectFolder(source.objectFolders, source.commonFolder / "objects");
    readHead(source);
    readSettings(source);
    return source;
}

std::vector<std::string> Source::paths() const {
    std::vector<std::string> all{top, gitFolder, commonFolder, globalIgnoreFile, globalAttributesFile};
    all.insert(all.end(), objectFolders.begin(), objectFolders.end());
    std::erase_if(all, [](const std::string& path) { return ::access(path.c_str(), F_OK) != 0; });
    return all;
}

Oid Source::headTree() const {
    Commit commit;
    check(git_commit_lookup(commit.out(), repository, &head->raw), "read the commit at HEAD");
    return git_commit_tree_id(commit);
}

std::string Source::ignoreRules() const {
    return readOptionalFile(globalIgnoreFile) + '\n' + readOptionalFile(commonFolder / "info/exclude");
}

std::optional<std::vector<ChangedPath>> Source::changedPaths(Untracked untracked) const {
    std::vector<ChangedPath> found;
    git_status_options options = GIT_STATUS_OPTIONS_INIT;
    options.flags = GIT_STATUS_OPT_INCLUDE_UNTRACKED | GIT_STATUS_OPT_EXCLUDE_SUBMODULES;
    if (untracked == Untracked::EveryFile) {
        options.flags |= GIT_STATUS_OPT_RECURSE_UNTRACKED_DIRS;
    }
    const auto collect = [](const char* path, unsigned status, void* list) {
        static_cast<std::vector<ChangedPath>*>(list)->push_back({path, status});
        return 0;
    };
    if (!isBare() && git_status_foreach_ext(repository, &options, collect, &found) != 0) {
        return std::nullopt;
    }
    return found;
}

} // namespace nodgate::workspace
