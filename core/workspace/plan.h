#pragma once

#include "core/workspace/listing.h"
#include "core/workspace/source.h"
#include "core/workspace/store.h"
#include "core/workspace/workspace.h"

#include <memory>
#include <unordered_map>

namespace nodgate::workspace {

/// A submodule that the user has checked out.
struct Submodule {
    std::string path;
    Source source; ///< Its `head` is the commit that the outer repository records.
    Listing files; ///< From its own top, less hidden ones.
    bool whole;    ///< Nothing in it is hidden.
};

/// Listings that are equal are one and the same.
using SharedListing = std::shared_ptr<const Listing>;

/// What a clone or worktree will hold. Making it writes nothing.
struct Plan {
    SharedListing committed; ///< HEAD, less hidden files.
    SharedListing staged;    ///< The agent's index.
    SharedListing base;      ///< Where the diff starts.
    SharedListing working;   ///< The agent's files. They differ from `base` in a fork alone.
    Listing hidden;          ///< The rest of HEAD.
    /// The content of every hidden file, committed or not, with its path.
    std::unordered_map<Oid, std::string, OidHash> hiddenBlobs;
    std::vector<Submodule> submodules;
    std::vector<std::string> copied; ///< Files that git does not track.
    Omissions copiedRoots;           ///< The same, with each ignored folder as one path.
    std::vector<std::string> warnings;
};

/// The run's own folder and nodgate's, as paths in the user's tree, where they lie in it.
std::vector<std::string> privateFolders(const Request& request, const Source& source);

/// `changed` is the user's uncommitted work where the run starts from it; its new blobs go to `sink`.
Plan makePlan(const Request& request, const Source& source, const std::vector<ChangedPath>& changed,
              const ObjectSink& sink);

} // namespace nodgate::workspace
