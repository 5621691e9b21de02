#include "core/workspace/exposure.h"

#include "core/workspace/deny_settings.h"
#include "core/workspace/limits.h"
#include "core/workspace/notes.h"
#include "core/workspace/path_filter.h"
#include "core/workspace/secret_files.h"
#include "core/workspace/survey.h"
#include "core/workspace/user_file.h"

#include <algorithm>

namespace nodgate::workspace {
namespace {

class ExposureFinder {
public:
    ExposureFinder(const fs::path& top, const fs::path& subdirectory) : m_top(top) {
        for (const DenyList& list : readDenyLists(top, subdirectory, m_result.warnings)) {
            m_denials.push_back({list, PathFilter(list.patterns)});
        }
    }

    void addFromDisk(const std::string& path) {
        judge(path, [&] { return readFromDisk(path); });
    }

    void addListing(const std::string& prefix, const Listing& files, const Source& source, const Plan& plan) {
        const Odb objects = objectsOf(source.repository);
        for (const auto& [inner, entry] : files) {
            if (!entry.isRegular()) {
                continue;
            }
            const std::string path = prefix + inner;
            const Oid& blob = entry.id;
            judge(path, [&] { return readBlob(objects, blob, path); });
            if (const auto twin = plan.hiddenBlobs.find(blob);
                twin != plan.hiddenBlobs.end() && !isExampleFile(path)) {
                report(path, "it has the same content as the hidden " + namePaths({twin->second}),
                       literalPattern(path));
            }
        }
    }

    Exposure finish() {
        if (const std::size_t more = m_reported.size() - m_result.exposed.size(); more != 0) {
            m_result.warnings.push_back(std::to_string(more) +
                                        " more visible files look secret or are denied.");
        }
        return std::move(m_result);
    }

private:
    struct Denial {
        DenyList list;
        PathFilter filter;
    };

    void judge(const std::string& path, const std::function<std::string()>& read) {
        for (Denial& denial : m_denials) {
            if (denial.filter.covers(path)) {
                report(path, denial.list.file + " tells the agent not to read it", fixFor(denial.list, path));
                return;
            }
        }
        if (const std::string reason = whySecret(path, read); !reason.empty()) {
            report(path, reason, literalPattern(path));
        }
    }

    /// The rule itself, unless the list makes exceptions, which the rule alone would hide too.
    static std::string fixFor(const DenyList& list, const std::string& path) {
        const auto isException = [](const std::string& pattern) { return pattern.starts_with('!'); };
        const auto matches = [&path](const std::string& pattern) {
            return PathFilter({pattern}).covers(path);
        };
        const auto rule = std::ranges::find_if(list.patterns, matches);
        return rule == list.patterns.end() || std::ranges::any_of(list.patterns, isException)
                   ? literalPattern(path)
                   : *rule;
    }

    void report(const std::string& path, const std::string& reason, std::string fix) {
        if (!m_reported.insert(path).second) {
            return;
        }
        if (m_result.exposed.size() < maxExposedFiles) {
            m_result.exposed.push_back({path, reason});
        }
        // A policy takes a leading slash for an absolute path.
        fix.insert(0, fix.starts_with('/') ? "." : "");
        if (m_result.fix.size() < 10 * maxExposedFiles &&
            std::ranges::find(m_result.fix, fix) == m_result.fix.end()) {
            m_result.fix.push_back(fix);
        }
    }

    std::string readFromDisk(const std::string& path) const {
        const std::optional<UserFile> file = readUserFile(m_top, path, maxSecretFileBytes);
        return file && S_ISREG(file->status.st_mode) ? file->content : "";
    }

    /// The user's repository lacks the blob of an uncommitted file.
    std::string readBlob(git_odb* objects, const Oid& blob, const std::string& path) const {
        std::size_t size = 0;
        git_object_t type = GIT_OBJECT_ANY;
        if (git_odb_read_header(&size, &type, objects, &blob.raw) != 0) {
            return readFromDisk(path);
        }
        return size <= maxSecretFileBytes ? std::string(contentOf(readObject(objects, blob))) : "";
    }

    fs::path m_top;
    Exposure m_result;
    std::vector<Denial> m_denials;
    std::set<std::string> m_reported;
};

} // namespace

Exposure findExposed(const Source& source, const fs::path& subdirectory, const Plan& plan) {
    ExposureFinder finder(source.top, subdirectory);
    const Listing* previous = nullptr;
    for (const SharedListing& files : {plan.working, plan.staged, plan.committed}) {
        if (std::exchange(previous, files.get()) != files.get()) {
            finder.addListing("", *files, source, plan);
        }
    }
    for (const Submodule& submodule : plan.submodules) {
        finder.addListing(submodule.path + '/', submodule.files, submodule.source, plan);
    }
    for (const std::string& path : plan.copied) {
        finder.addFromDisk(path);
    }
    return finder.finish();
}

Exposure findExposedInPlace(const Request& request, const Source& source, const fs::path& subdirectory) {
    ExposureFinder finder(source.top, subdirectory);
    const Request everything{.mode = Mode::InPlace, .directory = request.directory, .state = request.state};
    for (const std::string& path : surveyTree(everything, source).listed) {
        finder.addFromDisk(path);
    }
    Exposure exposure = finder.finish();
    exposure.fix.clear();
    return exposure;
}

} // namespace nodgate::workspace
