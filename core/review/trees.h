#pragma once

#include "core/review/review.h"
#include "core/workspace/listing.h"

#include <optional>

namespace nodgate::review {

/// Gives an object's content. Throws where it is missing or of another type.
using ObjectReader = std::function<std::string(const Oid&, git_object_t)>;
/// One folder, by name.
using TreeEntries = std::map<std::string, Entry>;
/// What each path becomes; nothing where it is deleted. Folders are implied.
using Edits = std::map<std::string, std::optional<Entry>>;

ObjectReader readerOf(git_odb* objects);
Oid emptyTree();
/// A tree's name as a job was given it. Throws unless `objects` holds that tree.
Oid storedTree(git_odb* objects, const std::string& hex);

// These take any bytes for a tree, and read only the folders that differ or are edited.

TreeEntries readTree(const ObjectReader& read, const Oid& id);
Edits differences(const ObjectReader& read, const Oid& from, const Oid& to);
/// A new file replaces a folder of its name, and the reverse. Folders left empty are dropped.
Oid applyEdits(const ObjectReader& read, const ObjectSink& sink, const Oid& tree, const Edits& edits);

std::vector<std::string> pathsOf(const Edits& edits);

} // namespace nodgate::review
