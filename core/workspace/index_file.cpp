#include "core/workspace/index_file.h"

#include "core/workspace/limits.h"

namespace nodgate::workspace {
namespace {

/// Takes one entry of gitformat-index(5) off `bytes`. `path` comes in as the previous entry's.
Entry takeIndexEntry(std::string_view& bytes, std::uint64_t version, std::string& path) {
    constexpr std::size_t modeAt = 24;
    constexpr std::size_t idAt = 40;
    constexpr std::size_t flagsAt = 60;
    constexpr std::uint64_t moreFlags = 0x4000;
    const std::size_t fixedSize = flagsAt + ((readNumber(bytes, flagsAt, 2) & moreFlags) != 0 ? 4 : 2);
    const auto mode = static_cast<mode_t>(readNumber(bytes, modeAt, 4));
    const Entry entry{S_ISREG(mode) ? GIT_FILEMODE_BLOB : GIT_FILEMODE_UNREADABLE,
                      Oid::fromBytes(bytes.substr(idAt))};

    bytes = bytes.substr(fixedSize);
    path.erase(version == 4 ? path.size() - takeOffsetNumber(bytes) : 0);
    const std::string_view ending = bytes.substr(0, bytes.find('\0'));
    path += ending;
    const std::size_t padding = version == 4 ? 1 : 8 - (fixedSize + ending.size()) % 8;
    bytes = bytes.substr(ending.size() + padding);
    return entry;
}

} // namespace

Listing readIndex(const Folder& gitFolder) {
    const std::string file = gitFolder.read("index", maxIndexBytes).value_or("");
    Listing listing;
    if (!file.starts_with("DIRC")) {
        return listing;
    }
    try {
        const std::uint64_t version = readNumber(file, 4, 4);
        std::uint64_t count = std::min<std::uint64_t>(readNumber(file, 8, 4), maxWalkedNames);
        std::string_view rest = std::string_view(file).substr(12);
        std::string path;
        // Version 4 shares prefixes, so a small file could otherwise unfold into gigabytes.
        for (std::size_t unfolded = 0; count > 0 && unfolded < maxIndexBytes; --count) {
            const Entry entry = takeIndexEntry(rest, version, path);
            listing.emplace_hint(listing.end(), path, entry);
            unfolded += path.size();
        }
    } catch (const std::out_of_range&) {
        // Every read above is checked, and ends here where the file is cut or garbled.
    }
    return listing;
}

} // namespace nodgate::workspace
