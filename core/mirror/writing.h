#pragma once

#include "core/mirror/tree.h"

namespace nodgate::mirror {

/// What may be replaced. A full folder is in the way of all but `Anything`.
enum class Replace { Gently, Anything };

/// Content on its way into a tree. Nothing of it shows before commit(), and then all of it at once.
class Arrival {
public:
    /// Reads what Source::send() sent after `entry`. With `inPlace` the file that is there is overwritten,
    /// and its folder left alone.
    Arrival(Tree& tree, std::string path, const Entry& entry, Wire& wire, bool makeFolders,
            bool inPlace = false);
    Arrival(const Arrival&) = delete;
    Arrival& operator=(const Arrival&) = delete;

    /// As the sender has it.
    const Version& version() const { return m_version; }
    /// The entry that is there now; nothing where something is in the way.
    std::optional<Entry> commit(Replace replace);

private:
    /// A name that goes with the object.
    struct Scratch {
        Fd folder;
        std::string name;
        ~Scratch();
    };

    void begin(bool makeFolders);
    bool takeName(const std::string& name, Replace replace);
    void overwrite(const std::string& name);

    Tree& m_tree;
    std::string m_path;
    bool m_inPlace;
    Version m_version;
    Scratch m_scratch;
    Fd m_file;
    std::string m_content; ///< Of a symlink, or a file that is written in place.
};

// Each is false where something is in the way.
bool makeFolder(Tree& tree, const std::string& path, unsigned mode, bool makeFolders);
/// A file, a symlink or an empty folder.
bool removeEntry(Tree& tree, const std::string& path);
/// Gives the entry that is there afterwards.
Entry setTime(Tree& tree, const std::string& path, std::int64_t mtimeNs);

} // namespace nodgate::mirror
