#include "core/review/agent_repository.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <climits>

namespace nodgate::review {
namespace {

std::string smallFile(const Folder& folder, const std::string& name) {
    return std::string(trimmed(folder.read(name, PATH_MAX).value_or("")));
}

Oid leadingOid(std::string_view text) {
    return Oid::parse(text.substr(0, 2 * Oid::size)).value_or(Oid());
}

Folder requireFolder(std::optional<Folder> folder) {
    if (!folder) {
        throw refused("the agent's .git is missing, or is not a plain folder");
    }
    return std::move(*folder);
}

Folder openGitFolder(const Workspace& workspace, const fs::path& path) {
    return path.empty() ? requireFolder(Folder::openTop(workspace.root).open(".git")) : Folder::openTop(path);
}

/// Empty where it is missing.
std::string fileBelow(const Folder& folder, const std::string& path) {
    const std::size_t slash = path.find('/');
    if (slash == std::string::npos) {
        return smallFile(folder, path);
    }
    const std::string name = path.substr(0, slash);
    const std::optional<Folder> inner = name == ".." ? std::nullopt : folder.open(name);
    return inner ? fileBelow(*inner, path.substr(slash + 1)) : "";
}

void addLooseBranches(std::map<std::string, Oid>& branches, const Folder& folder, const std::string& prefix) {
    for (const std::string& name : folder.names()) {
        if (branches.size() >= maxAgentBranches || prefix.size() > NAME_MAX) {
            return;
        }
        if (const std::optional<Folder> inner = folder.open(name)) {
            addLooseBranches(branches, *inner, prefix + name + '/');
        } else if (const Oid id = leadingOid(smallFile(folder, name)); id != Oid()) {
            branches[prefix + name] = id;
        }
    }
}

/// The folder that one of git's pointer files names; `fallback` where there is no such file.
fs::path pointedAt(const fs::path& file, std::string_view label, const fs::path& fallback) {
    const std::string text = smallFile(Folder::openTop(file.parent_path()), file.filename());
    const bool points = text.size() > label.size() && text.starts_with(label);
    return fs::canonical(points ? file.parent_path() / text.substr(label.size()) : fallback);
}

} // namespace

GitFolders GitFolders::of(const Workspace& workspace) {
    if (workspace.mode == Mode::Worktree) {
        return {workspace.worktree, workspace.worktree.parent_path().parent_path()};
    }
    if (workspace.mode == Mode::Clone) {
        return {};
    }
    try {
        // The user's own tree may be a linked worktree or a submodule.
        const fs::path own = pointedAt(workspace.root / ".git", "gitdir: ", workspace.root / ".git");
        return {own, pointedAt(own / "commondir", "", own)};
    } catch (const std::exception&) {
        return {}; // A snapshot needs no repository.
    }
}

std::vector<std::string> GitFolders::readableWith(const fs::path& root) const {
    std::vector<std::string> paths{root};
    if (std::error_code missing; fs::is_directory(own, missing)) {
        paths.insert(paths.end(), {own, common});
    }
    return paths;
}

AgentRepository::AgentRepository(const Workspace& workspace, const GitFolders& folders)
    : m_own(openGitFolder(workspace, folders.own)), m_common(openGitFolder(workspace, folders.common)),
      m_objects(requireFolder(m_common.open("objects"))) {}

Oid AgentRepository::head() const {
    const std::string text = smallFile(m_own, "HEAD");
    if (constexpr std::string_view label = "ref: "; text.starts_with(label)) {
        return reference(text.substr(label.size()));
    }
    if (leadingOid(text) == Oid()) {
        throw refused("the agent's HEAD is unreadable");
    }
    return leadingOid(text);
}

Oid AgentRepository::reference(const std::string& name) const {
    const Oid loose = leadingOid(fileBelow(m_common, name));
    return loose != Oid() ? loose : packedReferences(name)[""];
}

std::map<std::string, Oid> AgentRepository::branches() const {
    std::map<std::string, Oid> found = packedReferences("refs/heads/");
    const std::optional<Folder> references = m_common.open("refs");
    if (const std::optional<Folder> heads = references ? references->open("heads") : std::nullopt) {
        addLooseBranches(found, *heads, "");
    }
    return found;
}

std::map<std::string, Oid> AgentRepository::departures() const {
    std::map<std::string, Oid> found;
    bool committed = false;
    for (const std::string& line : split(fileBelow(m_own, "logs/HEAD"), '\n')) {
        const Oid left = leadingOid(line);
        if (committed && line.find("\tcheckout: moving from " + left.hex()) != std::string::npos) {
            found[left.hex()] = left;
        }
        committed = line.find("\tcommit") != std::string::npos;
    }
    return found;
}

/// By what follows `prefix` in their names.
std::map<std::string, Oid> AgentRepository::packedReferences(const std::string& prefix) const {
    constexpr std::size_t nameAt = 2 * Oid::size + 1;
    std::map<std::string, Oid> found;
    const std::string text = m_common.read("packed-refs", maxIndexBytes).value_or("");
    for (std::string_view rest = text; !rest.empty() && found.size() < maxAgentBranches;) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(line.size() + 1, rest.size()));
        if (line.size() > nameAt && line.substr(nameAt).starts_with(prefix) && leadingOid(line) != Oid()) {
            found.emplace(line.substr(nameAt + prefix.size()), leadingOid(line));
        }
    }
    return found;
}

} // namespace nodgate::review
