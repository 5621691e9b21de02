#include "app/daemon/planning/installation.h"

#include "app/daemon/environment.h"
#include "core/base/error.h"
#include "core/base/text.h"
#include "runtimes/runtime/runtime.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <span>

namespace nodgate::server {
namespace {

using Folders = std::vector<fs::path>;

// A desktop session and a cron job have none of these on PATH, since a shell's start-up files add them.
constexpr std::array usualFolders{"~/.local/bin",
                                  "~/bin",
                                  "$NPM_CONFIG_PREFIX/bin",
                                  "~/.npm-global/bin",
                                  "$NVM_DIR/versions/node/*/bin",
                                  "~/.nvm/versions/node/*/bin",
                                  "~/.config/nvm/versions/node/*/bin",
                                  "$FNM_DIR/node-versions/*/installation/bin",
                                  "~/.local/share/fnm/node-versions/*/installation/bin",
                                  "~/.fnm/node-versions/*/installation/bin",
                                  "~/.volta/tools/image/packages/*/bin",
                                  "~/.volta/tools/image/packages/*/*/bin",
                                  "~/.volta/tools/image/node/*/bin",
                                  "$ASDF_DATA_DIR/installs/*/*/bin",
                                  "~/.asdf/installs/*/*/bin",
                                  "~/.local/share/mise/installs/*/*/bin",
                                  "~/.local/share/mise/installs/*/*",
                                  "~/.bun/bin",
                                  "$PNPM_HOME",
                                  "~/.local/share/pnpm",
                                  "~/.yarn/bin",
                                  "~/.linuxbrew/bin",
                                  "/home/linuxbrew/.linuxbrew/bin",
                                  "/usr/local/bin",
                                  "/usr/bin"};

/// The first name may be a variable, and any other `*`, which gives the newest version first.
Folders foldersMatching(const std::string& pattern, const runtime::Environment& environment) {
    const std::vector<std::string> names = split(pattern, '/');
    const std::string& first = names.front();
    Folders folders{first.starts_with('$') ? fs::path(runtime::valueOf(environment, first.substr(1)))
                                           : expandHome(first.empty() ? "/" : first, environment)};
    if (!folders.front().is_absolute()) {
        return {};
    }
    for (const std::string& name : std::span(names).subspan(1)) {
        for (const fs::path& folder : std::exchange(folders, {})) {
            std::error_code ignored;
            if (name == "*") {
                std::copy(fs::directory_iterator(folder, ignored), {}, std::back_inserter(folders));
            } else {
                folders.push_back(folder / name);
            }
        }
    }
    std::ranges::sort(folders, [](const fs::path& left, const fs::path& right) {
        return ::strverscmp(left.c_str(), right.c_str()) > 0;
    });
    return folders;
}

/// A version manager's stand-in works only with the manager's own files around it.
bool isShim(const fs::path& program) {
    return program.parent_path().filename() == "shims" || fs::canonical(program).filename() == "volta-shim";
}

/// Every program of this name: on PATH, in `preferred`, then in the usual folders.
std::vector<fs::path> programsNamed(const std::string& name, std::vector<std::string> preferred,
                                    const runtime::Environment& environment) {
    const std::vector<std::string> path = split(runtime::valueOf(environment, "PATH"), ':');
    Folders folders(path.begin(), path.end());
    preferred.insert(preferred.end(), usualFolders.begin(), usualFolders.end());
    for (const std::string& pattern : preferred) {
        std::ranges::move(foldersMatching(pattern, environment), std::back_inserter(folders));
    }
    std::vector<fs::path> programs;
    for (const fs::path& folder : folders) {
        if (fs::path program = runtime::findOnPath(name, folder.native()); !program.empty()) {
            programs.push_back(std::move(program));
        }
    }
    std::ranges::stable_partition(programs, std::not_fn(isShim));
    return programs;
}

std::string beginningOf(const fs::path& file) {
    std::string text(8192, '\0');
    std::ifstream stream(file);
    stream.read(text.data(), static_cast<std::streamsize>(text.size()));
    text.resize(static_cast<std::size_t>(stream.gcount()));
    return text;
}

/// pnpm installs a shell script that ends in `exec node "$basedir/…/node_modules/…" "$@"`.
fs::path behindLauncher(const fs::path& program) {
    const std::string script = beginningOf(program);
    const std::size_t end = script.rfind("\" \"$@\"");
    if (!script.starts_with("#!") || end == std::string::npos || end == 0) {
        return program;
    }
    const std::size_t start = script.rfind('"', end - 1) + 1;
    const fs::path target =
        replaced(script.substr(start, end - start), "$basedir", program.parent_path().native());
    std::error_code ignored;
    return target.is_absolute() && target.native().find("/node_modules/") != std::string::npos &&
                   fs::is_regular_file(target, ignored)
               ? target
               : program;
}

/// 0 where it cannot be told. The header beside it saves starting it.
int majorVersionOf(const fs::path& node) {
    const auto numberAfter = [](const std::string& text, std::string_view mark) {
        const std::size_t at = text.find(mark);
        return at == std::string::npos ? 0
                                       : static_cast<int>(std::strtol(&text[at + mark.size()], nullptr, 10));
    };
    const fs::path header = fs::canonical(node).parent_path().parent_path() / "include/node/node_version.h";
    if (const int major = numberAfter(beginningOf(header), "define NODE_MAJOR_VERSION")) {
        return major;
    }
    try {
        const runtime::ErrorCapture output;
        const runtime::Child child({node, "--version"}, {}, {-1, output.fd(), -1});
        return child.endsWithin(std::chrono::seconds(5)) ? numberAfter(output.text(), "v") : 0;
    } catch (const Error&) {
        return 0;
    }
}

/// The user's usual Node.js where it will do, else the one that the agent was installed with.
fs::path nodeFor(const agents::Profile& profile, const fs::path& found, bool needed,
                 const runtime::Environment& environment) {
    const std::vector<fs::path> nodes = programsNamed("node", {found.parent_path()}, environment);
    for (const fs::path& node : nodes) {
        if (!isShim(node) && (!needed || profile.node == 0 || majorVersionOf(node) >= profile.node)) {
            return fs::canonical(node);
        }
    }
    if (!needed) {
        return {};
    }
    const int major = nodes.empty() ? 0 : majorVersionOf(nodes.front());
    throw cannotStart(
        profile.title + " needs Node.js" +
            (profile.node > 0 ? " " + std::to_string(profile.node) + " or newer" : "") + ", and " +
            (major == 0 ? "none was found" : nodes.front().string() + " is version " + std::to_string(major)),
        "Install a current Node.js, with nvm or your package manager.");
}

/// Its prefix may be ~/.local, so only what Node.js needs is taken from there.
std::vector<fs::path> toolchainOf(const fs::path& node) {
    const fs::path prefix = node.parent_path().parent_path();
    std::vector<fs::path> parts;
    std::error_code ignored;
    if (const std::size_t cellar = node.native().find("/Cellar/"); cellar != std::string::npos) {
        const fs::path brew = node.native().substr(0, cellar);
        parts = {brew / "Cellar", brew / "opt", brew / "lib"};
    } else if (fs::exists(prefix / "conda-meta", ignored)) {
        parts = {prefix / "lib"};
    }
    parts.insert(parts.end(), {node, prefix / "bin/npm", prefix / "bin/npx"});
    return parts;
}

} // namespace

Installation locateAgent(const agents::Profile& profile, const runtime::Environment& environment,
                         bool spareNode) {
    const fs::path named = expandHome(profile.program, environment);
    std::vector<fs::path> programs;
    if (!named.is_absolute()) {
        programs = programsNamed(named, profile.search, environment);
    } else if (!runtime::findOnPath(named.filename().native(), named.parent_path().native()).empty()) {
        programs = {named};
    }
    if (programs.empty()) {
        throw cannotStart(profile.title + " is not installed: there is no `" + profile.program + "`" +
                              (named.is_absolute() ? "" : " on PATH or in the usual folders"),
                          profile.install);
    }
    Installation found{behindLauncher(programs.front())};
    std::error_code ignored;
    for (const std::string& relative : profile.native) {
        if (const fs::path native = fs::canonical(found.program).parent_path() / relative;
            fs::is_regular_file(native, ignored)) {
            found.program = fs::canonical(native);
            break;
        }
    }
    const std::string firstLine = split(beginningOf(found.program), '\n').front();
    const bool needsNode = firstLine.starts_with("#!") && firstLine.find("node") != std::string::npos;
    if (const fs::path node = nodeFor(profile, programs.front(), needsNode, environment);
        !node.empty() && (needsNode || spareNode)) {
        found.toolchain = toolchainOf(node);
    }
    for (const std::string& relative : profile.companions) {
        found.toolchain.push_back(
            (fs::canonical(found.program).parent_path() / expandHome(relative, environment))
                .lexically_normal());
    }
    std::erase_if(found.toolchain, [&ignored](const fs::path& part) { return !fs::exists(part, ignored); });
    return found;
}

fs::path locateCommand(const std::string& word, const runtime::Environment& environment) {
    if (word.find('/') == std::string::npos) {
        fs::path found = runtime::findOnPath(word, runtime::valueOf(environment, "PATH") + ":/usr/bin:/bin");
        if (found.empty()) {
            throw cannotStart("there is no program \"" + word + "\" on PATH",
                              "Install it, or give its path.");
        }
        return found;
    }
    std::error_code ignored;
    if (word.starts_with('/') && !fs::is_regular_file(word, ignored)) {
        throw cannotStart("there is no program at " + word, "Check the path.");
    }
    return word;
}

} // namespace nodgate::server
