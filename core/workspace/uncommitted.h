#pragma once

#include "core/workspace/listing.h"
#include "core/workspace/source.h"

namespace nodgate::workspace {

struct UncommittedWork {
    Listing staged;
    Listing working;
};

/// The user's index and files: `committed`, with the `changed` paths as they stand now. The blobs
/// of files on disk go to `sink`.
UncommittedWork readUncommittedWork(const Source& source, const Listing& committed,
                                    const std::vector<ChangedPath>& changed, const ObjectSink& sink,
                                    std::vector<std::string>& warnings);

/// Sets or, given nothing, removes an entry. A file replaces a folder, and the other way round.
void putEntry(Listing& listing, const std::string& path, const std::optional<Entry>& entry);
/// Whether a file at `path` would replace anything.
bool collides(const Listing& listing, const std::string& path);

} // namespace nodgate::workspace
