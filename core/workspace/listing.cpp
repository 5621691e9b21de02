#include "core/workspace/listing.h"

#include <charconv>

namespace nodgate::workspace {
namespace {

void listInto(Listing& listing, git_repository* repository, const Oid& id, const std::string& prefix) {
    const Tree tree = lookUpTree(repository, id);
    for (std::size_t i = 0; i < git_tree_entrycount(tree); ++i) {
        const git_tree_entry* item = git_tree_entry_byindex(tree, i);
        const Entry entry{git_tree_entry_filemode(item), git_tree_entry_id(item)};
        std::string path = prefix + git_tree_entry_name(item);
        if (entry.mode == GIT_FILEMODE_TREE) {
            listInto(listing, repository, entry.id, path + '/');
        } else {
            listing.emplace_hint(listing.end(), std::move(path), entry);
        }
    }
}

/// Writes the folder `prefix`, and moves `next` past its entries.
Oid writeFolder(Listing::const_iterator& next, Listing::const_iterator end, std::string_view prefix,
                const ObjectSink& sink) {
    std::string tree;
    while (next != end && next->first.starts_with(prefix)) {
        const std::string_view path = next->first;
        const std::size_t slash = path.find('/', prefix.size());
        const Entry entry =
            slash == std::string_view::npos
                ? (next++)->second
                : Entry{GIT_FILEMODE_TREE, writeFolder(next, end, path.substr(0, slash + 1), sink)};
        appendTreeEntry(tree, path.substr(0, slash).substr(prefix.size()), entry);
    }
    return sink(GIT_OBJECT_TREE, tree);
}

} // namespace

Listing listTree(git_repository* repository, const Oid& tree) {
    Listing listing;
    listInto(listing, repository, tree, "");
    return listing;
}

void appendTreeEntry(std::string& tree, std::string_view name, const Entry& entry) {
    std::array<char, 12> mode{};
    tree.append(mode.data(), std::to_chars(mode.begin(), mode.end(), unsigned{entry.mode}, 8).ptr);
    tree.append(1, ' ').append(name).append(1, '\0').append(entry.id.bytes());
}

Oid writeTree(const Listing& listing, const ObjectSink& sink) {
    auto next = listing.begin();
    return writeFolder(next, listing.end(), "", sink);
}

const Entry* findEntry(const Listing& listing, const std::string& path) {
    const auto found = listing.find(path);
    return found != listing.end() ? &found->second : nullptr;
}

bool holdsAnythingIn(const Listing& listing, const std::string& folder) {
    const std::string prefix = folder + '/';
    const auto first = listing.lower_bound(prefix);
    return first != listing.end() && first->first.starts_with(prefix);
}

void putEntry(Listing& listing, const std::string& path, const std::optional<Entry>& entry) {
    if (!entry) {
        listing.erase(path);
        return;
    }
    for (std::size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
        listing.erase(path.substr(0, slash));
    }
    listing.erase(listing.lower_bound(path + '/'), listing.lower_bound(path + char{'/' + 1}));
    listing[path] = *entry;
}

bool collides(const Listing& listing, const std::string& path) {
    for (std::size_t slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1)) {
        if (const Entry* above = findEntry(listing, path.substr(0, slash)); above && !above->isSubmodule()) {
            return true;
        }
    }
    return listing.contains(path) || holdsAnythingIn(listing, path);
}

} // namespace nodgate::workspace
