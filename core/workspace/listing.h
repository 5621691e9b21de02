#pragma once

#include "core/workspace/git.h"

#include <functional>
#include <map>

namespace nodgate::workspace {

struct Entry {
    git_filemode_t mode = GIT_FILEMODE_UNREADABLE;
    Oid id;

    bool isRegular() const { return mode == GIT_FILEMODE_BLOB || mode == GIT_FILEMODE_BLOB_EXECUTABLE; }
    bool isSubmodule() const { return mode == GIT_FILEMODE_COMMIT; }
};

/// A tree laid flat: files, links and submodules by their paths. The map's order is git's own.
using Listing = std::map<std::string, Entry>;
/// Keeps an object somewhere, and returns its name.
using ObjectSink = std::function<Oid(git_object_t, std::string_view)>;

Listing listTree(git_repository* repository, const Oid& tree);
/// Appends an entry as a tree object holds it.
void appendTreeEntry(std::string& tree, std::string_view name, const Entry& entry);
/// Gives every tree that the listing needs to `sink`, and returns the top one.
Oid writeTree(const Listing& listing, const ObjectSink& sink);

const Entry* findEntry(const Listing& listing, const std::string& path);
bool holdsAnythingIn(const Listing& listing, const std::string& folder);
/// Sets or, given nothing, removes an entry. A file replaces a folder, and the other way round.
void putEntry(Listing& listing, const std::string& path, const std::optional<Entry>& entry);
/// Whether a file at `path` would replace anything.
bool collides(const Listing& listing, const std::string& path);

} // namespace nodgate::workspace
