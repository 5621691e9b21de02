#pragma once

#include "core/agents/activity.h"
#include "core/agents/credentials.h"
#include "core/agents/hooks.h"
#include "core/base/files.h"

#include <map>
#include <vector>

namespace nodgate::agents {

/// Requests that an agent makes of its own accord.
struct Destination {
    std::string host;
    std::vector<std::string> methods; ///< Empty for all.
    std::vector<std::string> paths;   ///< The same.
};

/// A settings file of the user's, in TOML or else JSON with comments. A key is a dotted path of patterns.
struct SettingsFile {
    std::string path;
    std::vector<std::string> only; ///< Top-level keys; empty for all.
    std::vector<std::string> drop; ///< Keys that would not work in a sandbox.
};

/// What is brought from the user's home into the run's. Every path lies below the home.
struct UserFiles {
    std::vector<std::string> copy;
    std::vector<SettingsFile> settings;
    std::map<std::string, std::string> moved; ///< A folder, and the variable that puts it elsewhere.
};

/// How to start one coding agent. Its quirks are data, in resources/agents/ or the user's own files.
struct Profile {
    struct Start {
        std::string task;
        std::vector<std::string> extra;   ///< The user's own arguments.
        std::vector<std::string> folders; ///< That it needs besides its workspace.
        bool resumed = false;
        bool headless = false;
        bool isolated = false;
        bool newTask = false; ///< A resumed agent has not seen `task` yet.
    };

    std::string name;
    fs::path file; ///< Empty for a built-in one.
    std::string title;
    std::string description;

    std::string program;
    std::string install;                 ///< The remedy where the program is missing.
    std::vector<std::string> search;     ///< Folders to try after PATH.
    std::vector<std::string> native;     ///< Better programs, relative to the folder of the one found.
    std::vector<std::string> companions; ///< What it needs in a sandbox, relative to its own folder.
    int node = 0;                        ///< The oldest major version of Node.js that runs it.

    std::vector<Credential> credentials; ///< An isolated run needs one of these, or of `logins`.
    std::vector<Login> logins;
    std::string login; ///< The remedy where there is none.

    std::vector<std::string> interactiveArguments;
    std::vector<std::string> headlessArguments;
    std::vector<std::string> isolatedArguments;
    std::vector<std::string> resumeArguments;
    std::vector<std::string> folderArguments; ///< For each of Start::folders, which "{folder}" stands for.
    std::vector<std::string> taskArguments;   ///< "{task}" stands for the task.
    std::vector<std::string> headlessTaskArguments; ///< Empty where they are the same.
    std::map<std::string, std::string> environment;

    std::vector<Destination> allowed;
    std::vector<Destination> refused;

    std::map<std::string, std::string> home;   ///< Content, by path below the home.
    std::map<std::string, std::string> mounts; ///< Content, by absolute path; read-only.
    std::string conversations; ///< A folder of the home that has no file until there is something to resume.
    std::string skills;        ///< The folder of the home in which it looks for skills.
    UserFiles user;
    Hooks hooks;
    Setups mcp;
    Setups browser; ///< What gives it Playwright MCP in the browser runtime.
    Activity activity;

    std::vector<std::string> commandFor(const Start& start) const;
    /// The files for a new home. In them, "{directory}" stands for where the agent starts and
    /// "{tail:NAME}" for the last 20 characters of a credential's placeholder, each escaped for
    /// use inside a JSON string. "{placeholder:NAME}" is the whole of it; a file that lacks one is left out.
    std::map<std::string, std::string>
    homeFiles(const fs::path& directory, const std::map<std::string, std::string>& placeholders) const;
};

// `folder` holds the user's own profiles, which are read at each call. One with a built-in's name replaces
// it.

std::vector<std::string> profileNames(const fs::path& folder = {});
/// Letter case does not matter. Throws a bad-input Error that lists the profiles, or names file, line and
/// key.
Profile profileNamed(std::string_view name, const fs::path& folder = {});
/// The same for a name or a file's path, relative to `base`.
Profile loadProfile(std::string_view nameOrPath, const fs::path& base, const fs::path& folder);

} // namespace nodgate::agents
