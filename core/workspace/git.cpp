#include "core/workspace/git.h"

#include "core/base/error.h"
#include "core/base/text.h"

#include <cerrno>

namespace nodgate::workspace {

Oid Oid::fromBytes(std::string_view bytes) {
    Oid id;
    bytes.copy(reinterpret_cast<char*>(id.raw.id), size);
    return id;
}

Oid Oid::fromHex(const std::string& hex) {
    Oid id;
    check(git_oid_fromstrp(&id.raw, hex.c_str()), "read an object's name");
    return id;
}

std::optional<Oid> Oid::parse(std::string_view hex) {
    Oid id;
    const bool valid = hex.size() == 2 * size && git_oid_fromstrn(&id.raw, hex.data(), hex.size()) == 0;
    return valid ? std::optional(id) : std::nullopt;
}

Oid Oid::of(git_object_t type, std::string_view content) {
    Oid id;
    check(git_odb_hash(&id.raw, content.data(), content.size(), type), "hash an object");
    return id;
}

std::string Oid::hex() const {
    return toHex(bytes());
}

void check(int result, std::string_view action) {
    if (result >= 0) {
        return;
    }
    const git_error* error = git_error_last();
    const std::string reason = error != nullptr ? error->message : "libgit2 gave no reason";
    const bool diskFull = reason.ends_with(std::generic_category().message(ENOSPC));
    throw refused("cannot " + std::string(action) + ": " + revealed(reason),
                  diskFull ? "Free some disk space and try again." : "");
}

void startLibgit2() {
    check(git_libgit2_init(), "start libgit2");
    // The owner check keeps git from running a stranger's hooks and filters. Nothing here runs any.
    git_libgit2_opts(GIT_OPT_SET_OWNER_VALIDATION, 0);
    // No object that an agent could write is ever read, so hashing each again would only cost time.
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_HASH_VERIFICATION, 0);
    git_libgit2_opts(GIT_OPT_ENABLE_STRICT_OBJECT_CREATION, 0);
    // These leave the formats of objects and references as they are.
    std::array extensions{"partialclone", "preciousobjects", "worktreeconfig"};
    git_libgit2_opts(GIT_OPT_SET_EXTENSIONS, extensions.data(), extensions.size());
}

void forgetUserSettings() {
    for (const int level : {GIT_CONFIG_LEVEL_SYSTEM, GIT_CONFIG_LEVEL_XDG, GIT_CONFIG_LEVEL_GLOBAL}) {
        check(git_libgit2_opts(GIT_OPT_SET_SEARCH_PATH, level, ""), "set libgit2's search path");
    }
}

Repository openBare(const fs::path& path) {
    Repository repository;
    check(git_repository_open_bare(repository.out(), path.c_str()), "open " + path.string());
    return repository;
}

Odb objectsOf(git_repository* repository) {
    Odb objects;
    check(git_repository_odb(objects.out(), repository), "open the repository's objects");
    return objects;
}

Config configOf(git_repository* repository) {
    Config config;
    check(git_repository_config(config.out(), repository), "read git's settings");
    return config;
}

Tree lookUpTree(git_repository* repository, const Oid& id) {
    Tree tree;
    check(git_tree_lookup(tree.out(), repository, &id.raw), "read a tree");
    return tree;
}

RawObject readObject(git_odb* objects, const Oid& id) {
    RawObject object;
    check(git_odb_read(object.out(), objects, &id.raw), "read an object");
    return object;
}

std::string_view contentOf(git_odb_object* object) {
    return {static_cast<const char*>(git_odb_object_data(object)), git_odb_object_size(object)};
}

std::string_view contentOf(git_blob* blob) {
    return {static_cast<const char*>(git_blob_rawcontent(blob)), git_blob_rawsize(blob)};
}

std::string converted(git_repository* repository, const std::string& path, std::string_view content,
                      git_filter_mode_t direction, git_blob* blob) {
    Handle<git_filter_list, git_filter_list_free> filters;
    check(git_filter_list_load(filters.out(), repository, blob, path.c_str(), direction,
                               GIT_FILTER_ALLOW_UNSAFE | GIT_FILTER_NO_SYSTEM_ATTRIBUTES),
          "read a file's attributes");
    if (filters == nullptr) {
        return std::string(content);
    }
    Buffer result;
    // `ident` learns the blob's name only by the first of these.
    check(blob != nullptr
              ? git_filter_list_apply_to_blob(&result.raw, filters, blob)
              : git_filter_list_apply_to_buffer(&result.raw, filters, content.data(), content.size()),
          "convert a file's line endings");
    return result.text();
}

std::uint64_t readNumber(std::string_view bytes, std::size_t offset, std::size_t width) {
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < width; ++i) {
        value = value << 8 | static_cast<unsigned char>(bytes.at(offset + i));
    }
    return value;
}

void appendNumber(std::string& out, std::uint64_t value, std::size_t width) {
    while (width-- > 0) {
        out += static_cast<char>(value >> (8 * width));
    }
}

std::uint64_t takeOffsetNumber(std::string_view& bytes) {
    for (std::uint64_t value = 0;; ++value) {
        const std::uint64_t byte = readNumber(bytes, 0, 1);
        bytes.remove_prefix(1);
        value = value << 7 | (byte & 0x7F);
        if (byte < 0x80) {
            return value;
        }
    }
}

} // namespace nodgate::workspace
