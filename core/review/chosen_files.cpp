#include "core/review/chosen_files.h"

#include "core/base/error.h"
#include "core/workspace/notes.h"

#include <algorithm>

namespace nodgate::review {
namespace {

/// A name as a client has it, with U+FFFD for bytes that are not UTF-8.
std::string asListed(const std::string& path) {
    return Json::parse(Json(path).dump()).str();
}

std::string plainName(const std::string& name) {
    std::string plain = fs::path(name).lexically_normal();
    return plain.ends_with('/') ? plain.substr(0, plain.size() - 1) : plain;
}

/// A file cannot land where a folder stays, nor the reverse.
void requireCompleteSwaps(const Edits& all, const Edits& chosen) {
    std::vector<std::string> needed;
    const auto isAdded = [](const auto& edit) { return edit.second.has_value(); };
    for (const auto& [path, entry] : all) {
        if (entry || chosen.contains(path)) {
            continue;
        }
        bool replaced =
            std::any_of(chosen.lower_bound(path + '/'), chosen.lower_bound(path + char{'/' + 1}), isAdded);
        for (fs::path above = fs::path(path).parent_path(); !above.empty(); above = above.parent_path()) {
            replaced = replaced || (chosen.contains(above) && chosen.at(above));
        }
        if (replaced) {
            needed.push_back(path);
        }
    }
    if (!needed.empty()) {
        throw refused("the chosen files take the place of " + namePaths(needed), "Choose those as well.");
    }
}

} // namespace

Edits chooseFiles(const Store& store, const Oid& from, const Oid& to, const std::vector<std::string>& names) {
    std::map<std::string, bool> used;
    for (const std::string& name : names) {
        used[plainName(name)] = false;
    }
    const auto isChosen = [&used](const std::string& path) {
        bool found = false;
        for (fs::path rest = asListed(path); !rest.empty(); rest = rest.parent_path()) {
            if (const auto name = used.find(rest); name != used.end()) {
                found = name->second = true;
            }
        }
        return found;
    };
    const Edits all = differences(readerOf(store.objects()), from, to);
    Edits chosen;
    for (const FileChange& change : listChanges(store, from, to)) {
        const bool byOldPath = isChosen(change.oldPath);
        if (isChosen(change.newPath) || byOldPath) {
            chosen.insert(
                {{change.oldPath, all.at(change.oldPath)}, {change.newPath, all.at(change.newPath)}});
        }
    }
    std::vector<std::string> unknown;
    for (const auto& [name, found] : used) {
        if (!found) {
            unknown.push_back(name);
        }
    }
    if (!unknown.empty()) {
        throw refused("the run did not change " + namePaths(unknown),
                      "Give paths as `nodgate diff` shows them.");
    }
    requireCompleteSwaps(all, chosen);
    return chosen;
}

} // namespace nodgate::review
