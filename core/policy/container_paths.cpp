// Blocked paths. Nobody knows which of a program's words are paths, so each is taken for one, and so is
// each part of a word.

#include "core/operations/form.h"
#include "core/policy/containers.h"
#include "core/policy/matching.h"
#include "core/shell/invocations.h"

#include <array>
#include <climits>
#include <map>

namespace nodgate::policy {
namespace {

constexpr const char* blockedRule = "containers.blocked_paths";
constexpr std::size_t mostPathSteps = 4096;
constexpr std::size_t longestStep = 4096;
constexpr std::size_t mostLinkHops = 40;
constexpr std::size_t mostPathBytes = std::size_t{1} << 20;

/// The last six lead past any other pattern, or to a process's secrets.
constexpr auto alwaysBlocked = std::to_array<std::string_view>(
    {"/run/secrets", "/var/run/secrets", "/etc/shadow", "/proc/kcore", "/proc/**/environ", "/proc/**/mem",
     "/proc/**/root", "/proc/**/cwd", "/proc/**/fd", "/proc/**/map_files"});

void addPathReadings(const std::string& word, std::set<std::string>& readings) {
    constexpr std::string_view breaks = "=:,@;<>|&(){}[]'\"`?# \t\r\n";
    readings.insert(word);
    const std::size_t firstBlank = word.find_first_of(" \n");
    std::size_t suffixes = 0;
    for (std::size_t at = 0; at < word.size();) {
        const std::size_t end = std::min(word.find_first_of(breaks, at), word.size());
        const std::string part = word.substr(at, end - at);
        readings.insert(part);
        // Any letter of a bundle may be the one that takes the rest as its value, as in -xvf/etc/x.
        for (std::size_t k = 1; part.starts_with('-') && k < std::min<std::size_t>(part.size(), 16) &&
                                std::isalnum(static_cast<unsigned char>(part[k])) != 0;
             ++k) {
            readings.insert(word.substr(at + k + 1, at == 0 ? word.size() : part.size() - k - 1));
        }
        if (at <= firstBlank && end < word.size() &&
            std::string_view("=:@").find(word[end]) != std::string_view::npos &&
            suffixes <= 2 * mostPathBytes) {
            suffixes += word.size() - end; // Past this limit, the trace overflows.
            readings.insert(word.substr(end + 1));
        }
        if (part.starts_with("//")) {
            readings.insert(part.substr(std::min(part.find('/', 2), part.size()))); // As in file://host/path.
        }
        at = end + 1;
    }
}

/// The working folder, and those that options such as `git -C` lead to.
std::vector<std::string> startingFolders(const ContainerCall& call) {
    std::vector<std::string> folders{call.workdir};
    const std::vector<std::string>& words = call.arguments;
    for (std::size_t at = 1; at < words.size(); ++at) {
        const std::string& word = words[at];
        const std::string name = word.substr(0, word.find('='));
        const bool spelled = shell::isOneOf(name, "--chdir --directory --cwd");
        const std::size_t letter =
            word.starts_with('-') && !word.starts_with("--") ? word.find('C') : word.npos;
        if (!spelled && letter == std::string::npos) {
            continue;
        }
        const std::size_t start = spelled ? name.size() + 1 : letter + 1;
        const std::string value = start < word.size()     ? word.substr(start)
                                  : at + 1 < words.size() ? words[at + 1]
                                                          : "";
        if (folders.size() < mostLinkHops) {
            folders.push_back(fs::path(folders.back()) / value);
        }
    }
    return folders;
}

/// Whether it is known to read, move or change all that lies in a folder.
bool worksOnTrees(const shell::Invocation& start) {
    const auto has = [&start](std::string_view letters, std::string_view words) {
        return std::ranges::any_of(start.words, [&](const shell::Value& value) {
            const std::string& word = value.text;
            return shell::isOneOf(word, words) || word.starts_with("--rec") ||
                   word.starts_with("--dereference-") ||
                   (word.starts_with('-') && !word.starts_with("--") &&
                    word.find_first_of(letters) != word.npos);
        });
    };
    return shell::isOneOf(start.name, "tar bsdtar cpio 7z rsync rg ag ack rgrep mv diff") ||
           (start.name == "find" && has("", "-exec -execdir -ok -okdir -delete")) ||
           (start.name == "cp" && has("rRa", "--archive")) ||
           (shell::isOneOf(start.name, "grep egrep fgrep zgrep") &&
            has("rRd", "--directories --directories=recurse")) ||
           (shell::isOneOf(start.name, "rm chmod chown chgrp zip gzip scp") && has("rR", ""));
}

/// Follows a command's words, and the patterns, through the links that are known.
class PathTrace {
public:
    struct Pattern {
        std::string written;
        std::string glob; ///< In lower case.
        std::string stem; ///< What comes before its first wildcard, as a path with a final slash.
    };

    PathTrace(const Containers& containers, const ContainerCall& call) {
        for (const auto& [path, target] : call.links.members()) {
            m_links[path] = target.str();
        }
        std::set<std::string> readings{"."};
        for (const std::string& word : call.arguments) {
            // A bare name is looked for on the PATH.
            if (&word != call.arguments.data() || word.find('/') != std::string::npos) {
                addPathReadings(word, readings);
                addPathReadings(operations::percentDecoded(word), readings);
            }
        }
        for (const std::string& folder : startingFolders(call)) {
            for (const std::string& path : readings) {
                m_bytes += folder.size() + path.size();
                if (m_overflows || m_bytes > mostPathBytes) {
                    m_overflows = true;
                    return;
                }
                const fs::path whole = fs::path(folder) / path;
                ends.insert(toLower(walk(whole, steps)) + "/");
                // Some programs tidy a path before the kernel sees it.
                if (whole.native().find("..") != std::string::npos) {
                    ends.insert(toLower(walk(whole.lexically_normal(), steps)) + "/");
                }
            }
        }
        std::ranges::for_each(containers.blockedPaths, [this](const std::string& it) { addPattern(it); });
        listedSteps = patternSteps;
        std::ranges::for_each(alwaysBlocked, [this](std::string_view it) { addPattern(std::string(it)); });
    }

    bool overflows() const { return m_overflows; }
    bool isUnreadable(const std::string& path) const {
        const auto link = m_links.find(path);
        return link != m_links.end() && link->second.empty();
    }

    std::set<std::string> steps; ///< Every path that the kernel would pass on the way to one of the words.
    std::set<std::string> ends;  ///< As a pattern's stem.
    std::set<std::string> patternSteps;
    std::set<std::string> listedSteps; ///< Those of the policy's own patterns.
    std::vector<Pattern> patterns;

private:
    /// A pattern also holds under the real name of its stem.
    void addPattern(const std::string& written) {
        if (!written.starts_with('/')) {
            patterns.push_back({written, "/**/" + toLower(written), "/"});
            return;
        }
        const std::size_t star = written.find('*');
        const std::string stem =
            written.substr(0, star == std::string::npos ? star : written.rfind('/', star));
        for (const std::string& spelling : std::set{stem, walk(stem, patternSteps)}) {
            patterns.push_back(
                {written, toLower(spelling + written.substr(stem.size())), toLower(spelling) + "/"});
        }
    }

    /// Returns where it ends; the root is empty.
    std::string walk(const std::string& path, std::set<std::string>& passed) {
        std::vector<std::string> left = split(path, '/');
        std::ranges::reverse(left);
        std::string here;
        for (std::size_t hops = 0; !left.empty() && !m_overflows;) {
            const std::string name = std::move(left.back());
            left.pop_back();
            if (name.empty() || name == "." || name == "..") {
                here.resize(name == ".." && !here.empty() ? here.rfind('/') : here.size());
                continue;
            }
            if (name.size() > NAME_MAX) {
                break; // The kernel would go no further.
            }
            const std::size_t parent = here.size();
            passed.insert(here.append("/").append(name));
            m_bytes += here.size();
            m_overflows =
                passed.size() > mostPathSteps || here.size() > longestStep || m_bytes > mostPathBytes;
            if (const auto link = m_links.find(here); link != m_links.end() && !link->second.empty()) {
                if (++hops > mostLinkHops) {
                    break;
                }
                here.resize(link->second.starts_with('/') ? 0 : parent);
                const std::vector<std::string> more = split(link->second, '/');
                left.insert(left.end(), more.rbegin(), more.rend());
            }
        }
        return here;
    }

    std::map<std::string, std::string> m_links;
    std::size_t m_bytes = 0;
    bool m_overflows = false;
};

std::string citedPath(const std::string& path) {
    return revealed(elided(path, 200));
}

} // namespace

std::set<std::string> pathsToTrace(const Policy& policy, const ContainerCall& call) {
    PathTrace own(policy.containers, call);
    own.steps.merge(own.patternSteps);
    for (const Ceiling& ceiling : policy.ceilings) {
        own.steps.merge(pathsToTrace(*ceiling.rules, call));
    }
    return own.overflows() ? std::set<std::string>() : std::move(own.steps);
}

std::optional<Decision> applyBlockedPaths(const Containers& containers, const ContainerCall& call) {
    const PathTrace trace(containers, call);
    if (trace.overflows()) {
        return Decision{Verdict::Deny, blockedRule, "The command names too many paths to check. Shorten it."};
    }
    for (const std::string& step : trace.steps) {
        const std::string lower = toLower(step);
        for (const PathTrace::Pattern& pattern : trace.patterns) {
            if ((lower + "/").starts_with(pattern.stem) && globMatches(pattern.glob, lower)) {
                return Decision{Verdict::Deny, blockedRule,
                                "The command leads to " + citedPath(step) + ", which " + pattern.written +
                                    " blocks. Do without it."};
            }
        }
    }
    if (std::ranges::any_of(shell::invocationsOf(commandText(call.arguments)), worksOnTrees)) {
        for (const PathTrace::Pattern& pattern : trace.patterns) {
            const bool deep = pattern.glob.find('*') != std::string::npos;
            if (std::ranges::any_of(trace.ends, [&](const std::string& end) {
                    return pattern.stem.starts_with(end) || (deep && end.starts_with(pattern.stem));
                })) {
                return Decision{Verdict::Deny, blockedRule,
                                "The command works on whole folders, and " + pattern.written +
                                    " may lie in one that it names or starts in. Name single files, or "
                                    "give a narrower folder and workdir."};
            }
        }
    }
    for (const std::set<std::string>* steps : {&trace.steps, &trace.listedSteps}) {
        const auto unseen =
            std::ranges::find_if(*steps, [&](const auto& it) { return trace.isUnreadable(it); });
        if (unseen != steps->end()) {
            return Decision{containers.fallback.value_or(Verdict::Deny), "containers.links",
                            "nodgate cannot read where the link " + citedPath(*unseen) +
                                " leads, for which the container needs readlink. Use the real path."};
        }
    }
    return std::nullopt;
}

} // namespace nodgate::policy
