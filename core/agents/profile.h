#pragma once

#include "core/base/files.h"

#include <map>
#include <vector>

namespace nodgate::agents {

/// How to start one coding agent. Its quirks are data, in resources/agents/.
struct Profile {
    struct Start {
        std::string task;
        std::vector<std::string> extra; ///< The user's own arguments.
        bool resumed = false;
        bool headless = false;
        bool isolated = false;
    };

    std::string name;
    std::string title;
    std::string description;

    std::string program;
    std::string install;             ///< The remedy where the program is missing.
    std::vector<std::string> search; ///< Folders to try after PATH.
    std::vector<std::string> native; ///< Better programs, relative to the folder of the one found.

    std::vector<std::string> credentials; ///< Variables, of which an isolated run needs one.
    std::string login;                    ///< The remedy where there is none.

    std::vector<std::string> isolatedArguments;
    std::vector<std::string> headlessArguments;
    std::vector<std::string> resumeArguments;
    std::vector<std::string> taskArguments; ///< "{task}" stands for the task.
    std::map<std::string, std::string> environment;
    std::map<std::string, std::string> home;

    std::vector<std::string> commandFor(const Start& start) const;
    /// The files for a new home. In them, "{directory}" stands for where the agent starts and
    /// "{tail:NAME}" for the last 20 characters of a credential's placeholder, each escaped for
    /// use inside a JSON string.
    std::map<std::string, std::string>
    homeFiles(const fs::path& directory, const std::map<std::string, std::string>& placeholders) const;
};

const std::vector<Profile>& allProfiles();
/// Letter case does not matter. Throws a bad-input Error that lists the profiles.
const Profile& profileNamed(std::string_view name);

} // namespace nodgate::agents
