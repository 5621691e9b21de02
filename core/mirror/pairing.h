#pragma once

#include "core/mirror/tree.h"

namespace nodgate::mirror {

/// What both sides held at a path when it was last copied.
struct Agreed {
    Version far;
    std::uint64_t nearStamp = 0;

    Version near() const {
        Version version = far;
        version.entry.stamp = nearStamp;
        return version;
    }
};

/// All that the near end remembers of a folder between jobs. An outdated one costs time, never files.
struct Memory {
    bool seeded = false; ///< A first push has gone through.
    std::map<std::string, Agreed> paths;

    /// An empty file is an empty memory.
    static Memory load(int file);
    void save(int file) const;
};

/// A local folder or file, and its far copy.
struct Pairing {
    /// Opens `local`, whose path must hold no symlink. `excluded` are the paths, in it, of other pairings.
    Pairing(const fs::path& local, fs::path farPath, const std::set<std::string>& excludedPaths = {});

    std::string farName(const std::string& path) const { return tree.lone() ? far : far / path; }

    Tree tree;
    fs::path far;
    std::set<std::string> excluded;
    /// A pull undoes local changes too. Without it, those stay unless the same path has changed far away.
    bool exact = false;
    /// The far copy is of an earlier mirror, whose memory is lost. So unless it is `exact`, a pull cannot
    /// tell which side has changed: it takes the newer file, and deletes none.
    bool inherited = false;
    Memory memory;
};

} // namespace nodgate::mirror
