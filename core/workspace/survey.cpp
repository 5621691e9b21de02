#include "core/workspace/survey.h"

#include "core/workspace/limits.h"
#include "core/workspace/notes.h"
#include "core/workspace/path_filter.h"
#include "core/workspace/plan.h"
#include "core/workspace/walk.h"

#include <algorithm>

namespace nodgate::workspace {
namespace {

bool holdsDependencies(std::string_view name) {
    static const std::set<std::string_view> names{"node_modules", "site-packages", "__pycache__", "vendor",
                                                  ".venv",        "venv",          ".tox",        "target"};
    return names.contains(name);
}

class Surveyor final : public Visitor {
public:
    Surveyor(const Request& request, const Source& source)
        : m_request(request), m_closed(privateFolders(request, source)), m_hide(request.hide),
          m_copy(request.copy) {}

    bool wants(const Found& found) override {
        m_ignoredNames += found.ignored ? 1 : 0;
        if (!found.isFolder()) {
            note(found);
            return false;
        }
        if (std::ranges::find(m_closed, found.path) != m_closed.end()) {
            return false;
        }
        if (found.ignored) {
            survey.ignoredFolders.insert(found.path);
        }
        return !found.ignored || entersIgnored(found);
    }

    void attributes(const std::string&, const std::string&) override {}
    bool visit(const Found&) override { return true; }
    void skipped(const std::string& path, const std::string& reason) override {
        if (m_copy.covers(path, true)) {
            survey.warnings.push_back("Not copied because " + reason + ": " + namePaths({path}) + '.');
        }
    }

    Survey survey;

private:
    void note(const Found& found) {
        if (m_hide.covers(found.path)) {
            survey.hidden.push_back(found.path);
        } else if (m_request.mode == Mode::InPlace || m_copy.covers(found.path)) {
            survey.listed.push_back(found.path);
        }
    }

    bool entersIgnored(const Found& found) {
        const auto leadsHere = [&found](const std::string& pattern) {
            return pattern.find(found.name + '/') != std::string::npos;
        };
        // "node_modules/**" covers what lies in the folder, though not the folder.
        if (m_copy.covers(found.path + "/\n") || std::ranges::any_of(m_request.copy, leadsHere)) {
            return true;
        }
        if (m_ignoredNames > maxSurveyedNames) {
            if (!std::exchange(m_gaveUp, true)) {
                survey.warnings.push_back(
                    "Ignored folders hold more than " + std::to_string(maxSurveyedNames) +
                    " files, so not all were searched, from " + namePaths({found.path}) + " on.");
            }
            return false;
        }
        return !holdsDependencies(found.name);
    }

    const Request& m_request;
    std::vector<std::string> m_closed;
    PathFilter m_hide;
    PathFilter m_copy;
    std::size_t m_ignoredNames = 0;
    bool m_gaveUp = false;
};

} // namespace

Survey surveyTree(const Request& request, const Source& source) {
    Surveyor surveyor(request, source);
    walk(Folder::openTop(source.top), Patterns::fromFile(source.ignoreRules()), surveyor);
    return std::move(surveyor.survey);
}

} // namespace nodgate::workspace
