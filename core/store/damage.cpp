// The log and its index are laid out as SQLite's "Database File Format" and "WAL-mode File Format" say.

#include "core/store/damage.h"

#include "core/base/error.h"

#include <array>
#include <bit>
#include <cstring>
#include <fstream>

namespace nodgate::store {
namespace {

constexpr std::size_t logHeaderBytes = 32;
constexpr std::size_t frameHeaderBytes = 24;
constexpr std::uint32_t logMagic = 0x377F0682; // With 1 added, sums are of big-endian words.

using LogSum = std::array<std::uint32_t, 2>;

std::uint32_t wordAt(std::string_view bytes, std::size_t at, std::endian order = std::endian::big) {
    std::uint32_t word = 0;
    std::memcpy(&word, bytes.substr(at, sizeof word).data(), sizeof word);
    return order == std::endian::native ? word : __builtin_bswap32(word);
}

LogSum sumAt(std::string_view bytes, std::size_t at) {
    return {wordAt(bytes, at), wordAt(bytes, at + 4)};
}

LogSum sumOver(std::string_view bytes, LogSum sum, std::endian order) {
    for (std::size_t at = 0; at < bytes.size(); at += 8) {
        sum[0] += wordAt(bytes, at, order) + sum[1];
        sum[1] += wordAt(bytes, at + 4, order) + sum[0];
    }
    return sum;
}

/// Empty where the file has fewer.
std::string nextBytes(std::istream& file, std::size_t count) {
    std::string bytes(count, '\0');
    return file.read(bytes.data(), static_cast<std::streamsize>(count)) ? bytes : "";
}

struct LogState {
    std::string salt;
    std::uint32_t soundFrames = 0;
    bool broken = false;
};

/// A power cut can tear only the last commit, which nobody was told of. A commit beyond that one is a loss.
LogState readLog(const fs::path& path) {
    std::ifstream file(path, std::ios::binary);
    const std::string header = nextBytes(file, logHeaderBytes);
    if (header.empty()) {
        return {};
    }
    const std::endian order = wordAt(header, 0) == logMagic ? std::endian::little : std::endian::big;
    const std::uint32_t pageBytes = wordAt(header, 8);
    LogSum sum = sumAt(header, 24);
    if ((wordAt(header, 0) & ~1U) != logMagic || !std::has_single_bit(pageBytes) || pageBytes < 512 ||
        pageBytes > 65536 || sumOver(std::string_view(header).substr(0, 24), {}, order) != sum) {
        return {.broken = file.peek() != EOF};
    }
    LogState state{.salt = header.substr(16, 8)};
    bool torn = false;
    bool pastTornCommit = false;
    for (std::string bytes; !(bytes = nextBytes(file, frameHeaderBytes + pageBytes)).empty();) {
        const std::string_view frame = bytes;
        const LogSum stated = sumAt(frame, 16);
        const bool ours = frame.substr(8, 8) == state.salt;
        const bool sound = ours && sumOver(frame.substr(frameHeaderBytes),
                                           sumOver(frame.substr(0, 8), sum, order), order) == stated;
        const bool commits = ours && wordAt(frame, 4) != 0;
        torn = torn || !sound;
        state.soundFrames += torn ? 0 : 1;
        state.broken = state.broken || (pastTornCommit && sound && commits);
        pastTornCommit = pastTornCommit || (torn && commits);
        sum = stated;
    }
    return state;
}

/// Where only a process has died, the index still says how far the commits reached.
bool indexKnowsMore(const fs::path& path, const LogState& log) {
    constexpr std::size_t copyBytes = 48;
    std::ifstream file(path, std::ios::binary);
    const std::string index = nextBytes(file, 2 * copyBytes + 4);
    if (index.empty() || index.substr(0, copyBytes) != index.substr(copyBytes, copyBytes) ||
        (!log.salt.empty() && index.substr(32, 8) != log.salt)) {
        return false;
    }
    const std::uint32_t committed = wordAt(index, 16, std::endian::native);
    const std::uint32_t copiedBack = wordAt(index, 2 * copyBytes, std::endian::native);
    return committed > std::max(log.soundFrames, copiedBack);
}

} // namespace

void refuseSilentLoss(const fs::path& database, bool used) {
    const std::string name = database.string();
    const std::string rest = " The agents' files stay in " + (database.parent_path() / "runs").string() + ".";
    std::error_code missing;
    if (!fs::exists(database, missing)) {
        return;
    }
    const LogState log = readLog(name + "-wal");
    if (fs::file_size(database, missing) == 0 && (used || log.soundFrames > 0)) {
        throw refused("the database " + name + " is damaged: it is empty",
                      "Restore it from a backup, or move it away to start with an empty one." + rest);
    }
    // An index that outlives its log, as in a copy, says nothing.
    if (log.broken || (fs::exists(name + "-wal", missing) && indexKnowsMore(name + "-shm", log))) {
        throw refused("the database's log " + name + "-wal is damaged, and with it the latest receipts",
                      "Restore the folder from a backup, or move that file away to go on without them." +
                          rest);
    }
}

} // namespace nodgate::store
