#include "core/workspace/walk.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workspace/limits.h"
#include "core/workspace/scan_ahead.h"

#include <algorithm>
#include <cerrno>

namespace nodgate::workspace {
namespace {

/// `git apply` refuses a whole patch for one name that some file system would take for .git, or for
/// one symlink that it would take for .gitmodules.
bool gitRefuses(const Found& found) {
    if (found.name.find_first_of("~\\") == std::string::npos && !found.name.starts_with('.') &&
        !found.isLink()) {
        return false;
    }
    const std::string names = toLower(replaced(found.isLink() ? found.path : found.name, "\\", "/"));
    return std::ranges::any_of(split(names, '/'), [&found](std::string name) {
        name.erase(std::min(name.find(':'), name.size()));
        name.erase(name.find_last_not_of(". ") + 1);
        const bool modules =
            name == ".gitmodules" || name.starts_with("gitmod~") || name.starts_with("gi7eba~");
        return name == ".git" || name == "git~1" || (modules && found.isLink());
    });
}

class Walk {
public:
    Walk(const Patterns& ignore, Visitor& visitor) : m_visitor(visitor), m_ignores{{0, ignore}} {}

    struct Place {
        std::string prefix;
        bool ignored = false;
        std::uint64_t attributes = 0;
    };

    void enter(const SharedScan& scan, Place place) {
        m_count += scan->names.size();
        if (m_count > maxWalkedNames) {
            throw refused("the workspace holds more than " + std::to_string(maxWalkedNames) + " files",
                          "List generated folders in .gitignore.");
        }
        const auto rules = [&scan](const std::string& name) {
            return std::ranges::binary_search(scan->names, name) ? scan->folder.read(name, maxRuleFileBytes)
                                                                 : std::nullopt;
        };
        if (const auto text = rules(".gitattributes")) {
            m_visitor.attributes(place.prefix + ".gitattributes", *text);
            place.attributes =
                std::hash<std::string>()(std::to_string(place.attributes) + place.prefix + *text);
        }
        m_ignores.push_back({place.prefix.size(), Patterns::fromFile(rules(".gitignore").value_or(""))});
        Requests requests;
        for (std::size_t i = 0; i < scan->names.size(); ++i) {
            requestScans(scan, place, requests);
            Known known{i < scan->statuses.size() ? scan->statuses[i] : std::nullopt};
            if (!requests.tickets.empty() && requests.tickets.front()->name == scan->names[i]) {
                known.inner = m_ahead.collect(requests.tickets.front());
                requests.tickets.pop_front();
            }
            if (scan->names[i] != ".git") {
                takeWithRetries(scan->folder, scan->names[i], place, std::move(known));
            }
        }
        m_ignores.pop_back();
    }

private:
    struct IgnoreFile {
        std::size_t prefixSize;
        Patterns patterns;
    };
    struct Requests {
        std::deque<ScanAhead::Ticket> tickets;
        std::size_t next = 0; ///< The first name not looked at yet.
    };
    /// What a scan has learnt of a name already.
    struct Known {
        std::optional<FileStatus> status;
        SharedScan inner;
    };

    /// Each scan holds a descriptor, so only a few run ahead, and none deep down.
    void requestScans(const SharedScan& scan, const Place& place, Requests& requests) {
        constexpr std::size_t window = 12;
        if (place.ignored || m_ignores.size() > window) {
            return;
        }
        for (; requests.next < scan->statuses.size() && requests.tickets.size() < window; ++requests.next) {
            const std::string& name = scan->names[requests.next];
            const std::optional<FileStatus>& status = scan->statuses[requests.next];
            if (status && S_ISDIR(status->st_mode) && name != ".git" &&
                !isIgnored(place.prefix + name, true)) {
                requests.tickets.push_back(m_ahead.request(scan, name));
            }
        }
    }

    /// The agent may swap a name for something else between the look at it and the read.
    void takeWithRetries(const Folder& folder, const std::string& name, const Place& place, Known known) {
        for (int attempt = 0; attempt < 3; ++attempt) {
            if (take(folder, name, place, std::exchange(known, {}))) {
                return;
            }
        }
        const int reason = errno;
        m_visitor.skipped(place.prefix + name,
                          "of a read error (" + std::generic_category().message(reason) + ')');
    }

    bool take(const Folder& folder, const std::string& name, const Place& place, const Known& known) {
        const std::optional<FileStatus> status = known.status ? known.status : folder.status(name);
        if (!status) {
            return errno == ENOENT;
        }
        Found found{folder, name, place.prefix + name, *status, place.ignored, place.attributes};
        found.ignored = found.ignored || isIgnored(found.path, found.isFolder());
        const bool storable = found.isFolder() || found.isLink() || S_ISREG(status->st_mode);
        if (!storable || !m_visitor.wants(found)) {
            return true;
        }
        if (gitRefuses(found)) {
            m_visitor.skipped(found.path, "git reserves the name");
        } else if (found.path.size() > maxPathBytes || depth() > maxFolderDepth) {
            m_visitor.skipped(found.path, "the path is too long");
        } else if (!found.isFolder()) {
            return m_visitor.visit(found);
        } else if (const SharedScan inner = known.inner ? known.inner : scanFolder(folder, name)) {
            enter(inner, {found.path + '/', found.ignored, found.attributes});
        } else {
            return false;
        }
        return true;
    }

    /// How many folders below the top the walk is. The top and the user's own rules each have an entry too.
    std::size_t depth() const { return m_ignores.size() - 2; }

    bool isIgnored(std::string_view path, bool isFolder) const {
        for (auto file = m_ignores.rbegin(); file != m_ignores.rend(); ++file) {
            if (const std::optional<bool> verdict =
                    file->patterns.verdict(path.substr(file->prefixSize), isFolder)) {
                return *verdict;
            }
        }
        return false;
    }

    Visitor& m_visitor;
    std::vector<IgnoreFile> m_ignores; ///< One for each open folder, outermost first.
    std::size_t m_count = 0;
    ScanAhead m_ahead;
};

} // namespace

void walk(const Folder& top, const Patterns& ignore, Visitor& visitor) {
    const SharedScan scan = scanFolder(top, ".");
    if (!scan) {
        throw systemError("cannot open the workspace");
    }
    Walk(ignore, visitor).enter(scan, {});
}

} // namespace nodgate::workspace
