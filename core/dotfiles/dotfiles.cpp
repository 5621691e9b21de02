#include "core/dotfiles/dotfiles.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/dotfiles/cleanse.h"
#include "core/dotfiles/formats.h"
#include "core/inspect/redact.h"
#include "core/policy/glob.h"

#include <algorithm>
#include <array>
#include <set>

namespace nodgate::dotfiles {
namespace {

constexpr std::size_t largestFile = 2 << 20;
/// Claude Code keeps its history among its settings.
constexpr std::size_t largestSettings = 32 << 20;
constexpr std::size_t mostBytes = 32 << 20;
constexpr std::size_t mostEntries = 5000;
constexpr std::size_t mostNamed = 6;

bool isNeverCopied(const std::string& name) {
    constexpr std::array patterns{
        ".git",   "node_modules", ".venv", "__pycache__",  ".env",        ".env.*",
        "*.env",  "*.pem",        "*.key", "*.p12",        "auth.json",   "*credentials*.json",
        ".netrc", ".npmrc",       ".ssh",  "*_creds.json", "*token*.json"};
    return std::ranges::any_of(patterns,
                               [&name](const char* each) { return policy::wildcardMatches(each, name); });
}

/// A link back up would be a cycle, or bring in the folder that holds the login.
bool leadsDown(const fs::path& folder, std::set<fs::path>& above) {
    const fs::path real = fs::canonical(folder);
    const bool up =
        std::ranges::any_of(above, [&real](const fs::path& each) { return isWithin(each, real); });
    above.insert(real);
    return !up;
}

class Gatherer {
public:
    Gatherer(const agents::UserFiles& wanted, const std::map<std::string, std::string>& environment,
             const std::vector<std::string>& secrets)
        : m_wanted(wanted), m_environment(environment) {
        for (const std::string& secret : secrets) {
            m_known.addSecret("secret", secret);
        }
    }

    Gathered run() {
        for (const agents::SettingsFile& file : m_wanted.settings) {
            attempt(file.path, [&] { takeSettings(file); });
        }
        for (const std::string& path : m_wanted.copy) {
            copy(sourceOf(path), path, {});
        }
        for (const auto& [path, settings] : m_settings) {
            std::vector<std::string> removed;
            m_gathered.files[path] = writeSettings(path, withoutMissingFiles(settings, path, {}, removed));
            if (!removed.empty()) {
                m_gathered.warnings.push_back(
                    join({"The run's copy of ~/", path,
                          " lacks settings that name a file which stays behind: ", join(removed, ", "),
                          ". Bring it with a profile's user.copy, and name it by a relative path."},
                         ""));
            }
        }
        if (m_full) {
            m_gathered.warnings.emplace_back(
                "Your agent's own files pass the limit of 5000 or of 32 MiB, so some were left out.");
        }
        return std::move(m_gathered);
    }

private:
    fs::path variable(const std::string& name) const {
        return m_environment.contains(name) ? m_environment.at(name) : "";
    }

    fs::path sourceOf(const fs::path& path) const {
        for (const auto& [folder, setting] : m_wanted.moved) {
            const std::size_t slash = std::min(setting.find('/'), setting.size());
            if (const fs::path top = variable(setting.substr(0, slash));
                top.is_absolute() && isWithin(path, folder)) {
                return top.native() + setting.substr(slash) + path.native().substr(folder.size());
            }
        }
        return variable("HOME").is_absolute() ? variable("HOME") / path : fs::path();
    }

    void attempt(const std::string& path, const auto& action) {
        try {
            action();
        } catch (const std::exception& error) {
            m_gathered.warnings.push_back("Your ~/" + path + " was left out of the run: " + error.what() +
                                          ".");
        }
    }

    void takeSettings(const agents::SettingsFile& file) {
        const fs::path source = sourceOf(file.path);
        if (std::error_code ignored; !fs::is_regular_file(source, ignored)) {
            return;
        }
        Json::Object members = parseSettings(file.path, readFile(source, largestSettings)).members();
        std::erase_if(members, [&file](const Json::Member& member) {
            return !file.only.empty() && std::ranges::count(file.only, member.first) == 0;
        });
        std::vector<std::string> removed;
        m_settings[file.path] = cleansed(std::move(members), file.drop, m_known, removed);
        m_gathered.files[file.path]; // No folder that is copied may bring it as it is.
        removed.erase(std::unique(removed.begin(), removed.end()), removed.end());
        if (!removed.empty()) {
            const char* const more = removed.size() > mostNamed ? " and more" : "";
            removed.resize(std::min(removed.size(), mostNamed));
            m_gathered.warnings.push_back(
                "The run's copy of ~/" + file.path +
                " lacks what may be credentials: " + join(removed, ", ") + more +
                ". List a credential under the policy's secrets, and refer to its variable.");
        }
    }

    /// An agent refuses to start where a `…_file` key or a `{file:…}` in its settings leads nowhere.
    Json withoutMissingFiles(const Json& value, const fs::path& settings, const std::string& key,
                             std::vector<std::string>& removed) const {
        if (value.isString()) {
            std::vector<std::string> names = split(replaced(value.str(), "{file:", "\1"), '\1');
            names.erase(names.begin(), names.begin() + (key.ends_with("_file") && names.size() == 1 ? 0 : 1));
            for (const std::string& text : names) {
                const std::string name = text.substr(0, text.find('}'));
                const fs::path file =
                    name.starts_with("~/") ? fs::path(name.substr(2)) : settings.parent_path() / name;
                if (!m_gathered.files.contains(file.lexically_normal())) {
                    removed.push_back(key);
                    return {};
                }
            }
        }
        Json kept = value.isObject() ? Json::object() : value.isArray() ? Json::array() : value;
        for (const auto& [name, member] : value.members()) {
            Json inner =
                withoutMissingFiles(member, settings, key.empty() ? name : join({key, name}, "."), removed);
            if (!inner.isNull() || member.isNull()) {
                kept.set(name, std::move(inner));
            }
        }
        for (const Json& item : value.items()) {
            if (Json inner = withoutMissingFiles(item, settings, key, removed);
                !inner.isNull() || item.isNull()) {
                kept.push(std::move(inner));
            }
        }
        return kept;
    }

    /// Symlinks are followed, since dotfiles often are some.
    void copy(const fs::path& source, const fs::path& path, std::set<fs::path> above) {
        m_full = m_full || ++m_entries > mostEntries;
        if (m_full || isNeverCopied(toLower(path.filename().native())) || m_gathered.files.contains(path)) {
            return;
        }
        attempt(path, [&] {
            std::error_code ignored;
            if (fs::is_regular_file(source, ignored)) {
                copyFile(source, path);
            } else if (fs::is_directory(source, ignored) && leadsDown(source, above)) {
                for (const fs::directory_entry& entry : fs::directory_iterator(source)) {
                    copy(entry.path(), path / entry.path().filename(), above);
                }
            }
        });
    }

    void copyFile(const fs::path& source, const fs::path& path) {
        std::string content = readFile(source, largestFile);
        m_bytes += content.size();
        if (m_bytes > mostBytes) {
            m_full = true;
            return;
        }
        const inspect::Redaction found = inspect::redactText(content, "file", &m_known);
        if (!found.remaining.empty() || isNeverCopied(toLower(fs::canonical(source).filename().native()))) {
            throw refused("it may hold a credential");
        }
        if (found.changed()) {
            m_gathered.warnings.push_back("The run's copy of ~/" + path.string() +
                                          " lacks a credential that yours holds.");
        }
        m_gathered.files[path] = std::move(content);
    }

    const agents::UserFiles& m_wanted;
    const std::map<std::string, std::string>& m_environment;
    inspect::Known m_known;
    std::map<std::string, Json> m_settings;
    Gathered m_gathered;
    std::size_t m_entries = 0;
    std::size_t m_bytes = 0;
    bool m_full = false;
};

Json overlaid(Json under, const Json& over) {
    if (!under.isObject() || !over.isObject()) {
        return over;
    }
    for (const auto& [key, value] : over.members()) {
        under.set(key, overlaid(under[key], value));
    }
    return under;
}

} // namespace

Gathered gather(const agents::UserFiles& wanted, const std::map<std::string, std::string>& environment,
                const std::vector<std::string>& secrets) {
    return Gatherer(wanted, environment, secrets).run();
}

std::string merged(const fs::path& name, std::string_view own, std::string_view required) {
    try {
        return writeSettings(name, overlaid(parseSettings(name, own), parseSettings(name, required)));
    } catch (const Error&) {
        return std::string(required);
    }
}

} // namespace nodgate::dotfiles
