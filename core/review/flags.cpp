#include "core/review/flags.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workspace/patterns.h"

#include <algorithm>
#include <set>

namespace nodgate::review {
namespace {

bool anyChange(const FileContents&, std::string_view) {
    return true;
}

bool isSymlink(const FileContents& file, std::string_view) {
    return file.change.after->mode == GIT_FILEMODE_LINK;
}

/// In its new place, all of a renamed file is new.
std::string_view earlierContent(const FileContents& file) {
    return file.change.oldPath == file.change.newPath ? file.before : "";
}

/// What cannot be parsed here may still be read by its own tool, so it counts.
bool changesMember(const FileContents& file, std::string_view name) {
    const auto member = [name](std::string_view text) {
        const Json value = text.empty() ? Json() : Json::parse(cleanText(text))[name];
        return value == Json::object() ? Json() : value;
    };
    try {
        return member(earlierContent(file)) != member(file.after);
    } catch (const Error&) {
        return true;
    }
}

bool addsLineWith(const FileContents& file, std::string_view part) {
    const auto lines = [part](std::string_view text) {
        std::set<std::string_view> found;
        for (std::size_t at = text.find(part); at != text.npos; at = text.find(part, at)) {
            const std::size_t start = text.rfind('\n', at) + 1;
            at = text.find('\n', at);
            found.insert(trimmed(text.substr(start, at - start)));
        }
        return found;
    };
    return !std::ranges::includes(lines(earlierContent(file)), lines(file.after));
}

struct ExecutionRule {
    const char* reason;
    const char* patterns; ///< As in .gitignore, in lower case, with spaces between.
    bool (*applies)(const FileContents&, std::string_view) = anyChange;
    const char* detail = "";
};

/// The first rule that applies gives the reason.
constexpr ExecutionRule executionRules[] = {
    {"CI runs it",
     "**/.github/workflows **/.github/actions **/.gitea/workflows **/.forgejo/workflows .gitlab-ci.yml "
     "**/.gitlab/ci .circleci .buildkite .woodpecker .woodpecker.y*ml .travis.yml .drone.yml .cirrus.yml .ci "
     "jenkinsfile* azure-pipelines.y*ml bitbucket-pipelines.yml appveyor.yml .appveyor.yml cloudbuild.y*ml"},
    {"git runs it as a hook",
     ".husky .huskyrc* .githooks .git-hooks githooks git-hooks .hooks lefthook*.y*ml .lefthook* "
     ".overcommit.yml .pre-commit-config.y*ml .pre-commit-hooks.y*ml .lintstagedrc* lint-staged.config.*"},
    {"its scripts change, and the package manager runs them", "package.json composer.json", changesMember,
     "scripts"},
    {"its tasks change, and the package manager runs them", "deno.json", changesMember, "tasks"},
    {"the package manager runs it, or what it names",
     "setup.py build.rs **/.cargo/config **/.cargo/config.toml .npmrc .yarnrc .yarnrc.yml .pnpmfile.cjs "
     "**/.yarn/plugins **/.yarn/releases binding.gyp gemfile *.gemspec extconf.rb"},
    {"it names the program that builds the package", "pyproject.toml", addsLineWith, "backend"},
    {"Python runs it unasked", "conftest.py sitecustomize.py usercustomize.py noxfile.py tox.ini"},
    {"the shell runs it on entering the folder",
     ".envrc .envrc.* .autoenv* mise.toml .mise.toml shell.nix flake.nix"},
    {"the editor runs what it names",
     "**/.vscode/tasks.json **/.vscode/settings.json **/.vscode/launch.json *.code-workspace "
     "**/.idea/runconfigurations **/.idea/workspace.xml **/.idea/watchertasks.xml *.run.xml .zed "
     ".dir-locals.el .exrc .nvim.lua .nvimrc .vimrc .lvimrc"},
    {"a development container runs its commands, some on the host",
     ".devcontainer .devcontainer.json .gitpod.yml"},
    {"coding agents run the hooks and servers that it names",
     ".mcp.json mcp.json **/.claude/settings*.json **/.claude/hooks **/.claude/commands **/.claude/agents "
     "**/.claude/skills .codex **/.gemini/settings.json **/.gemini/commands **/.cursor/hooks* "
     "**/.cursor/environment.json opencode.json* .opencode .aider.conf.yml"},
    {"it gives files to a filter program", ".gitattributes", addsLineWith, "filter="},
    {"it gives files to a diff program", ".gitattributes", addsLineWith, "diff="},
    {"it gives files to a merge program", ".gitattributes", addsLineWith, "merge="},
    {"git fetches the repositories that it names", ".gitmodules .lfsconfig"},
    {"the build runs it",
     "makefile gnumakefile makefile.am makefile.in *.mk justfile .justfile taskfile.y*ml rakefile "
     "cmakelists.txt *.cmake meson.build configure configure.ac *.gradle *.gradle.kts gradlew mvnw "
     "gradle-wrapper.* .mvn vagrantfile"},
    {"tools run what this link leads to",
     ".github .gitea .forgejo .gitlab .vscode .idea .claude .gemini .cursor .cargo .yarn package.json "
     "composer.json deno.json pyproject.toml",
     isSymlink},
};

const ExecutionRule* ruleFor(const FileContents& file) {
    static const std::vector<Patterns> compiled = [] {
        std::vector<Patterns> all;
        for (const ExecutionRule& rule : executionRules) {
            all.emplace_back(split(rule.patterns, ' '));
        }
        return all;
    }();
    const std::string path = toLower(file.change.newPath);
    for (std::size_t i = 0; i < compiled.size(); ++i) {
        const ExecutionRule& rule = executionRules[i];
        if (compiled[i].covers(path, false) && rule.applies(file, rule.detail)) {
            return &rule;
        }
    }
    return nullptr;
}

/// Follows the tree's own links as the kernel would, since "a/.." leaves the tree where a is ".".
bool leavesTree(const std::string& path, const ObjectReader& read, const Oid& tree) {
    constexpr int maxLinks = 40;
    std::vector<std::string> pending = split(path, '/');
    std::ranges::reverse(pending);
    std::vector<Oid> folders{tree};
    for (int links = 0; !pending.empty() && links <= maxLinks;) {
        const std::string name = std::move(pending.back());
        pending.pop_back();
        if (equalsIgnoringCase(name, ".git") || (name == ".." && folders.size() == 1)) {
            return true;
        }
        if (name == "..") {
            folders.pop_back();
        } else if (!name.empty() && name != ".") {
            const Entry entry = readTree(read, folders.back())[name];
            if (entry.mode != GIT_FILEMODE_LINK) {
                folders.push_back(entry.mode == GIT_FILEMODE_TREE ? entry.id : emptyTree());
                continue;
            }
            const std::string target = read(entry.id, GIT_OBJECT_BLOB);
            if (target.starts_with('/')) {
                return true;
            }
            const std::vector<std::string> names = split(target, '/');
            pending.insert(pending.end(), names.rbegin(), names.rend());
            ++links;
        }
    }
    return false;
}

} // namespace

std::vector<Flag> executionFlags(const FileContents& file, const ObjectReader& read, const Oid& tree) {
    const FileChange& change = file.change;
    std::vector<Flag> flags;
    if (!change.after) {
        return flags;
    }
    if (const ExecutionRule* rule = ruleFor(file)) {
        flags.push_back({"executes", rule->reason});
    }
    if (change.after->mode == GIT_FILEMODE_BLOB_EXECUTABLE &&
        !(change.before && change.before->mode == GIT_FILEMODE_BLOB_EXECUTABLE)) {
        flags.push_back({"executes", "it is newly executable"});
    }
    if (change.after->mode == GIT_FILEMODE_LINK && leavesTree(change.newPath, read, tree)) {
        flags.push_back({"executes", "the link leads out of the tree, or into .git"});
    }
    return flags;
}

} // namespace nodgate::review
