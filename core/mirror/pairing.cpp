#include "core/mirror/pairing.h"

#include <fcntl.h>
#include <unistd.h>

namespace nodgate::mirror {
namespace {

Tree openLocal(const fs::path& path, const std::set<std::string>& excluded) {
    std::error_code ignored;
    const bool lone = fs::is_regular_file(fs::symlink_status(path, ignored));
    const Fd root(::open("/", O_PATH | O_CLOEXEC));
    Fd top = openBelow(root.get(), (lone ? path.parent_path() : path).relative_path(), false);
    if (!top) {
        throw systemError("cannot mirror " + path.string());
    }
    return {std::move(top), path, lone, excluded};
}

} // namespace

Pairing::Pairing(const fs::path& local, fs::path farPath, const std::set<std::string>& excludedPaths)
    : tree(openLocal(local, excludedPaths)), far(std::move(farPath)), excluded(excludedPaths) {}

Memory Memory::load(int file) {
    ::lseek(file, 0, SEEK_SET);
    Wire wire(file, -1, -1);
    Memory memory;
    if (wire.atEnd()) {
        return memory;
    }
    memory.seeded = wire.number(1) != 0;
    for (std::uint64_t left = wire.number(); left > 0; --left) {
        std::string path = wire.text(maxPathBytes);
        memory.paths.emplace_hint(memory.paths.end(), std::move(path),
                                  Agreed{{takeEntry(wire), wire.text(digestBytes)}, wire.number()});
    }
    return memory;
}

void Memory::save(int file) const {
    Wire wire(-1, file, -1);
    wire.put(seeded ? 1 : 0).put(paths.size());
    for (const auto& [path, agreed] : paths) {
        putEntry(wire.putText(path), agreed.far.entry);
        wire.putText(agreed.far.digest).put(agreed.nearStamp);
    }
    wire.flush();
}

} // namespace nodgate::mirror
