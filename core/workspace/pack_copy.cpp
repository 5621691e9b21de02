#include "core/workspace/pack_copy.h"

#include "core/base/error.h"
#include "core/workspace/limits.h"

#include <algorithm>
#include <fstream>

namespace nodgate::workspace {
namespace {

struct PackedObject {
    std::uint64_t offset;
    std::uint32_t checksum;
    Oid id;
};

/// A version 2 index's objects, in the order of their pack; none for any other file.
std::vector<PackedObject> readPackIndex(std::string_view index) {
    constexpr std::size_t names = 8 + 256 * 4;
    if (index.size() < names || !index.starts_with("\377tOc") || readNumber(index, 4, 4) != 2) {
        return {};
    }
    const std::size_t count = readNumber(index, names - 4, 4);
    const std::size_t checksums = names + count * Oid::size;
    const std::size_t offsets = checksums + count * 4;
    const std::size_t farOffsets = offsets + count * 4;
    if (index.size() < farOffsets) {
        return {};
    }

    std::vector<PackedObject> objects;
    for (std::size_t i = 0; i < count; ++i) {
        const std::uint64_t near = readNumber(index, offsets + i * 4, 4);
        objects.push_back(
            {near >> 31 == 0 ? near : readNumber(index, farOffsets + (near & 0x7FFF'FFFF) * 8, 8),
             static_cast<std::uint32_t>(readNumber(index, checksums + i * 4, 4)),
             Oid::fromBytes(index.substr(names + i * Oid::size))});
    }
    std::ranges::sort(objects, {}, &PackedObject::offset);
    return objects;
}

/// A delta is of use only where its base is in the new pack already. That rules out cycles, and
/// keeps out a base from a stash or another branch.
void copyEntry(PackWriter& pack, const PackedObject& object, std::string_view entry,
               const std::vector<PackedObject>& neighbours) {
    const auto type = static_cast<git_object_t>(readNumber(entry, 0, 1) >> 4 & 7);
    if (type != GIT_OBJECT_OFS_DELTA && type != GIT_OBJECT_REF_DELTA) {
        pack.addEntry(object.id, entry);
        return;
    }
    std::size_t headerSize = 1;
    while (readNumber(entry, headerSize - 1, 1) >= 0x80) {
        ++headerSize;
    }
    std::string_view rest = entry.substr(headerSize);
    if (type == GIT_OBJECT_REF_DELTA) {
        if (pack.has(Oid::fromBytes(rest))) {
            pack.addEntry(object.id, entry);
        }
        return;
    }
    const std::uint64_t offset = object.offset - takeOffsetNumber(rest);
    const auto base = std::ranges::lower_bound(neighbours, offset, {}, &PackedObject::offset);
    if (base != neighbours.end() && base->offset == offset && pack.has(base->id)) {
        // Offsets differ in the new pack, so the delta names its base instead.
        std::string named(entry.substr(0, headerSize));
        named[0] = static_cast<char>(named[0] | GIT_OBJECT_REF_DELTA << 4);
        pack.addEntry(object.id, named.append(base->id.bytes()).append(rest));
    }
}

Error damagedPack(const fs::path& path) {
    return refused(path.string() + " is damaged", "Run `git fsck` in the repository.");
}

void copyFromPack(PackWriter& pack, const OidSet& wanted, const fs::path& indexPath) {
    const fs::path path = fs::path(indexPath).replace_extension(".pack");
    std::ifstream file(path, std::ios::binary | std::ios::ate);
    if (!file) {
        return; // git is repacking; libgit2 finds the objects in their new place.
    }
    const std::uint64_t end = std::max<std::streamoff>(file.tellg(), Oid::size) - Oid::size;
    const std::vector<PackedObject> objects = readPackIndex(readFile(indexPath, 4096 * mebibyte));
    std::uint64_t position = end;
    std::string entry;
    for (std::size_t i = 0; i < objects.size(); ++i) {
        const PackedObject& object = objects[i];
        if (!wanted.contains(object.id) || pack.has(object.id)) {
            continue;
        }
        if (position != object.offset) {
            file.seekg(static_cast<std::streamoff>(object.offset));
        }
        position = std::min(end, i + 1 < objects.size() ? objects[i + 1].offset : end);
        entry.resize(position - std::min(position, object.offset));
        if (!file.read(entry.data(), std::ssize(entry)) || entryChecksum(entry) != object.checksum) {
            throw damagedPack(path);
        }
        copyEntry(pack, object, entry, objects);
    }
}

} // namespace

void copyObjects(PackWriter& pack, const OidSet& wanted, const std::vector<fs::path>& objectFolders,
                 git_odb* objects) {
    for (const fs::path& folder : objectFolders) {
        std::error_code noPacks;
        for (const fs::directory_entry& file : fs::directory_iterator(folder / "pack", noPacks)) {
            try {
                if (file.path().extension() == ".idx") {
                    copyFromPack(pack, wanted, file.path());
                }
            } catch (const std::out_of_range&) { // An entry or the index ends too soon.
                throw damagedPack(file.path());
            }
        }
    }
    for (const Oid& id : wanted) {
        if (!pack.has(id)) {
            const RawObject object = readObject(objects, id);
            pack.add(id, git_odb_object_type(object), contentOf(object));
        }
    }
}

} // namespace nodgate::workspace
