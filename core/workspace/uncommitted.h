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

} // namespace nodgate::workspace
