#include "core/review/patch.h"

#include "core/base/error.h"
#include "core/review/flags.h"
#include "core/review/secret_flags.h"
#include "core/workspace/limits.h"

#include <algorithm>

namespace nodgate::review {
namespace {

using Diff = Handle<git_diff, git_diff_free>;
using Patch = Handle<git_patch, git_patch_free>;

Error tooManyChanges(const std::string& limit) {
    return refused("the patch is larger than the limit of " + limit,
                   "Delete generated files from the workspace, or list them in .gitignore there.");
}

void findRenames(git_diff* diff) {
    const std::size_t pairs = git_diff_num_deltas_of_type(diff, GIT_DELTA_ADDED) *
                              git_diff_num_deltas_of_type(diff, GIT_DELTA_DELETED);
    git_diff_find_options options = GIT_DIFF_FIND_OPTIONS_INIT;
    // Each pair costs a comparison. Git draws the line at the same number.
    options.flags = GIT_DIFF_FIND_RENAMES | (pairs > 1'000'000 ? GIT_DIFF_FIND_EXACT_MATCH_ONLY : 0);
    if (pairs > 0) {
        check(git_diff_find_similar(diff, &options), "find renames");
    }
}

Diff diffTrees(const Store& store, const Oid& from, const Oid& to) {
    Diff diff;
    check(git_diff_tree_to_tree(diff.out(), store.repository(), lookUpTree(store.repository(), from),
                                lookUpTree(store.repository(), to), nullptr),
          "compare two snapshots");
    return diff;
}

std::optional<Entry> entryOf(const git_diff_file& file, bool exists) {
    return exists ? std::optional(Entry{static_cast<git_filemode_t>(file.mode), &file.id}) : std::nullopt;
}

std::string contentOfSide(const Store& store, const std::optional<Entry>& entry) {
    if (!entry) {
        return "";
    }
    if (entry->isSubmodule()) {
        return "Subproject commit " + entry->id.hex() + '\n';
    }
    return std::string(contentOf(readObject(store.objects(), entry->id)));
}

struct PrintedHunks {
    std::string& text;
    std::vector<AddedLine> added;
};

int appendPatchLine(const git_diff_delta*, const git_diff_hunk*, const git_diff_line* line, void* target) {
    auto& [text, added] = *static_cast<PrintedHunks*>(target);
    if (line->origin == GIT_DIFF_LINE_ADDITION) {
        added.push_back({line->new_lineno, {line->content, line->content_len}});
    }
    if (line->origin == GIT_DIFF_LINE_CONTEXT || line->origin == GIT_DIFF_LINE_ADDITION ||
        line->origin == GIT_DIFF_LINE_DELETION) {
        text += line->origin;
    }
    if (line->origin != GIT_DIFF_LINE_FILE_HDR) {
        text.append(line->content, line->content_len);
    }
    return 0;
}

void appendContent(std::string& text, ChangedFile& file, const FileChange& change, std::string_view before,
                   std::string_view after) {
    if (before == after) {
        return;
    }
    git_diff_options options = GIT_DIFF_OPTIONS_INIT;
    options.flags = GIT_DIFF_SHOW_BINARY | GIT_DIFF_INDENT_HEURISTIC;
    if (std::cmp_greater(std::max(std::ranges::count(before, '\n'), std::ranges::count(after, '\n')),
                         maxComparedLines)) {
        options.flags |= GIT_DIFF_FORCE_BINARY;
    }
    Patch patch;
    check(git_patch_from_buffers(patch.out(), before.data(), before.size(), nullptr, after.data(),
                                 after.size(), nullptr, &options),
          "compare two files");
    file.binary = (git_patch_get_delta(patch)->flags & GIT_DIFF_FLAG_BINARY) != 0;
    text += file.binary ? "" : hunkPreamble(change);
    PrintedHunks hunks{text};
    check(git_patch_print(patch, appendPatchLine, &hunks), "write the patch");
    std::ranges::move(secretFlags(hunks.added), std::back_inserter(file.flags));
    check(git_patch_line_stats(nullptr, &file.added, &file.removed, patch), "count changed lines");
}

ChangedFile summaryOf(const FileChange& change) {
    const bool renamed = change.oldPath != change.newPath;
    const char* status = renamed          ? "renamed"
                         : !change.before ? "added"
                         : !change.after  ? "deleted"
                                          : "modified";
    return {.path = change.newPath,
            .oldPath = renamed ? change.oldPath : "",
            .status = status,
            .oldMode = modeText(change.before),
            .mode = modeText(change.after)};
}

/// The two sections for a change of type are one file to the reader.
void addSummary(std::vector<ChangedFile>& files, ChangedFile file) {
    if (!files.empty() && files.back().path == file.path && file.status == "added") {
        file.status = "modified";
        file.removed = files.back().removed;
        file.oldMode = files.back().oldMode;
        file.binary = file.binary || files.back().binary;
        files.pop_back();
    }
    files.push_back(std::move(file));
}

} // namespace

std::vector<FileChange> listChanges(const Store& store, const Oid& from, const Oid& to) {
    const Diff diff = diffTrees(store, from, to);
    if (git_diff_num_deltas(diff) > maxChangedFiles) {
        throw tooManyChanges(std::to_string(maxChangedFiles) + " files");
    }
    findRenames(diff);
    std::vector<FileChange> changes;
    for (std::size_t i = 0; i < git_diff_num_deltas(diff); ++i) {
        const git_diff_delta& delta = *git_diff_get_delta(diff, i);
        changes.push_back({delta.old_file.path, delta.new_file.path,
                           entryOf(delta.old_file, delta.status != GIT_DELTA_ADDED),
                           entryOf(delta.new_file, delta.status != GIT_DELTA_DELETED), delta.similarity});
    }
    std::ranges::sort(changes, {}, [](const FileChange& change) {
        return std::pair(std::string_view(change.newPath), change.after.has_value());
    });
    return changes;
}

std::size_t countChanges(const Store& store, const Oid& from, const Oid& to) {
    if (const std::size_t count = git_diff_num_deltas(diffTrees(store, from, to)); count > maxChangedFiles) {
        return count;
    }
    std::vector<ChangedFile> files;
    for (const FileChange& change : listChanges(store, from, to)) {
        addSummary(files, summaryOf(change));
    }
    return files.size();
}

Changes compareTrees(const Store& store, const Oid& from, const Oid& to, const std::string& prefix) {
    const ObjectReader read = readerOf(store.objects());
    Changes changes{.tree = to.hex()};
    for (const FileChange& change : listChanges(store, from, to)) {
        const std::string before = contentOfSide(store, change.before);
        const std::string after = contentOfSide(store, change.after);
        const FileChange shown{prefix + change.oldPath, prefix + change.newPath, change.before, change.after,
                               change.similarity};
        ChangedFile file = summaryOf(shown);
        file.flags = executionFlags({change, before, after}, read, to);
        changes.patch += sectionHeader(shown);
        appendContent(changes.patch, file, shown, before, after);
        addSummary(changes.files, std::move(file));
        if (changes.patch.size() > maxPatchBytes) {
            throw tooManyChanges(inMebibytes(maxPatchBytes));
        }
    }
    return changes;
}

} // namespace nodgate::review
