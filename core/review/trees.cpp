#include "core/review/trees.h"

#include "core/base/error.h"
#include "core/base/text.h"
#include "core/workspace/limits.h"

#include <sys/stat.h>

#include <charconv>
#include <climits>

namespace nodgate::review {
namespace {

/// Early versions of git stored more permission bits. Git reads those as the usual modes.
git_filemode_t canonicalMode(unsigned mode) {
    if (S_ISREG(mode)) {
        return (mode & S_IXUSR) != 0 ? GIT_FILEMODE_BLOB_EXECUTABLE : GIT_FILEMODE_BLOB;
    }
    const bool known = mode == GIT_FILEMODE_TREE || mode == GIT_FILEMODE_LINK || mode == GIT_FILEMODE_COMMIT;
    return known ? static_cast<git_filemode_t>(mode) : GIT_FILEMODE_UNREADABLE;
}

bool takeTreeEntry(std::string_view& bytes, TreeEntries& entries) {
    const std::size_t space = bytes.find(' ');
    const std::size_t end = bytes.find('\0');
    if (end == bytes.npos || space > end || bytes.size() - end <= Oid::size) {
        return false;
    }
    unsigned mode = 0;
    const bool numeric = std::from_chars(bytes.data(), &bytes[space], mode, 8).ptr == &bytes[space];
    const std::string_view name = bytes.substr(space + 1, end - space - 1);
    const Entry entry{canonicalMode(mode), Oid::fromBytes(bytes.substr(end + 1))};
    bytes.remove_prefix(end + 1 + Oid::size);
    return numeric && entry.mode != GIT_FILEMODE_UNREADABLE && entry.id != Oid() && !name.empty() &&
           name != "." && name != ".." && name.find('/') == name.npos && entries.emplace(name, entry).second;
}

std::string treeBytes(const TreeEntries& entries) {
    std::map<std::string, std::string> sorted; // Git sorts a folder as if its name ended in a slash.
    for (const auto& [name, entry] : entries) {
        appendTreeEntry(sorted[entry.mode == GIT_FILEMODE_TREE ? name + '/' : name], name, entry);
    }
    std::string tree;
    for (const auto& [key, bytes] : sorted) {
        tree += bytes;
    }
    return tree;
}

bool isFolderEntry(const Entry* entry) {
    return entry != nullptr && entry->mode == GIT_FILEMODE_TREE;
}

Oid folderOf(const Entry* entry) {
    return isFolderEntry(entry) ? entry->id : emptyTree();
}

class TreeComparison {
public:
    explicit TreeComparison(const ObjectReader& read) : m_read(read) {}

    void compare(const Oid& from, const Oid& to, const std::string& prefix) {
        if (from == to) {
            return;
        }
        const TreeEntries before = readTree(m_read, from);
        const TreeEntries after = readTree(m_read, to);
        for (const auto& [name, entry] : before) {
            if (!after.contains(name)) {
                note(prefix + name, &entry, nullptr);
            }
        }
        for (const auto& [name, entry] : after) {
            const Entry* old = findEntry(before, name);
            if (old == nullptr || old->id != entry.id || old->mode != entry.mode) {
                note(prefix + name, old, &entry);
            }
        }
    }

    Edits edits;

private:
    void note(const std::string& path, const Entry* before, const Entry* after) {
        // A few small trees that name each other many times can stand for billions of paths.
        m_bytes += path.size() + sizeof(Edits::value_type);
        if (m_bytes > maxPatchBytes || path.size() > PATH_MAX) {
            throw refused("a tree holds too many paths, or too long a path");
        }
        if (after != nullptr && !isFolderEntry(after)) {
            edits[path] = *after;
        } else if (before != nullptr && !isFolderEntry(before)) {
            edits[path] = std::nullopt;
        }
        compare(folderOf(before), folderOf(after), path + '/');
    }

    const ObjectReader& m_read;
    std::size_t m_bytes = 0;
};

struct TreeEditor {
    /// Edits the folder `prefix`, and moves `next` past its edits.
    Oid edit(const Oid& tree, std::string_view prefix) {
        TreeEntries entries = readTree(read, tree);
        while (next != end && next->first.starts_with(prefix)) {
            const std::string_view path = next->first;
            const std::size_t slash = path.find('/', prefix.size());
            const std::string name(path.substr(0, slash).substr(prefix.size()));
            const Entry* old = findEntry(entries, name);
            const bool isFolder = slash != path.npos;
            std::optional<Entry> entry;
            if (!isFolder) {
                entry = (next++)->second;
            } else if (const Oid id = edit(folderOf(old), path.substr(0, slash + 1)); id != emptyTree()) {
                entry = Entry{GIT_FILEMODE_TREE, id};
            }
            if (entry) {
                entries[name] = *entry;
            } else if (isFolderEntry(old) == isFolder) {
                entries.erase(name);
            }
        }
        return sink(GIT_OBJECT_TREE, treeBytes(entries));
    }

    const ObjectReader& read;
    const ObjectSink& sink;
    Edits::const_iterator next;
    Edits::const_iterator end;
};

} // namespace

ObjectReader readerOf(git_odb* objects) {
    return [objects](const Oid& id, git_object_t type) {
        const RawObject object = readObject(objects, id);
        if (git_odb_object_type(object) != type) {
            throw refused("the object " + id.hex() + " is not a " + git_object_type2string(type));
        }
        return std::string(contentOf(object));
    };
}

Oid emptyTree() {
    static const Oid id = Oid::of(GIT_OBJECT_TREE, "");
    return id;
}

Oid storedTree(git_odb* objects, const std::string& hex) {
    const std::optional<Oid> id = Oid::parse(hex);
    std::size_t size = 0;
    git_object_t type = GIT_OBJECT_ANY;
    if (!id || git_odb_read_header(&size, &type, objects, &id->raw) != 0 || type != GIT_OBJECT_TREE) {
        throw refused("the run has no snapshot \"" + elided(revealed(hex), 80) + '"',
                      "List its snapshots with `nodgate checkpoints`.");
    }
    return *id;
}

TreeEntries readTree(const ObjectReader& read, const Oid& id) {
    TreeEntries entries;
    const std::string bytes = id == emptyTree() ? "" : read(id, GIT_OBJECT_TREE);
    for (std::string_view rest = bytes; !rest.empty();) {
        if (!takeTreeEntry(rest, entries)) {
            throw refused("the tree " + id.hex() + " is malformed");
        }
    }
    return entries;
}

Edits differences(const ObjectReader& read, const Oid& from, const Oid& to) {
    TreeComparison comparison(read);
    comparison.compare(from, to, "");
    return std::move(comparison.edits);
}

Oid applyEdits(const ObjectReader& read, const ObjectSink& sink, const Oid& tree, const Edits& edits) {
    return edits.empty() ? tree : TreeEditor{read, sink, edits.begin(), edits.end()}.edit(tree, "");
}

std::vector<std::string> pathsOf(const Edits& edits) {
    std::vector<std::string> paths;
    paths.reserve(edits.size());
    for (const auto& [path, entry] : edits) {
        paths.push_back(path);
    }
    return paths;
}

} // namespace nodgate::review
