#include "core/workspace/stat_cache.h"

#include "core/workspace/limits.h"
#include "core/workspace/pack_writer.h"

#include <cstring>
#include <ctime>

namespace nodgate::workspace {
namespace {

// Then records of stamp, blob, path and NUL, then a checksum. Stamps are in the machine's byte order.
constexpr std::string_view statCacheHeader = "nodgate stat cache 1\n";
constexpr std::int64_t secondNs = 1'000'000'000;

std::int64_t nanoseconds(const timespec& time) {
    // Unsigned, since an agent may set a time that overflows.
    return static_cast<std::int64_t>(static_cast<std::uint64_t>(time.tv_sec) * secondNs + time.tv_nsec);
}

} // namespace

StatCache::StatCache(fs::path file) : m_file(std::move(file)) {
    timespec now{};
    ::clock_gettime(CLOCK_REALTIME_COARSE, &now); // The clock that file systems use.
    m_startNs = nanoseconds(now);
    load();
}

void StatCache::load() {
    const std::string bytes =
        Folder::openTop(m_file.parent_path()).read(m_file.filename(), 4 * maxIndexBytes).value_or("");
    if (!bytes.starts_with(statCacheHeader)) {
        return;
    }
    std::string_view rest = std::string_view(bytes).substr(0, bytes.size() - 4);
    if (entryChecksum(rest) != readNumber(bytes, rest.size(), 4)) {
        return;
    }
    constexpr std::size_t pathAt = sizeof(Stamp) + Oid::size;
    for (rest = rest.substr(statCacheHeader.size()); rest.size() > pathAt;) {
        Record record{{}, Oid::fromBytes(rest.substr(sizeof(Stamp))), false};
        std::memcpy(record.stamp.data(), rest.data(), sizeof(Stamp));
        const std::string_view path = rest.substr(pathAt, rest.find('\0', pathAt) - pathAt);
        m_records.emplace(path, record);
        rest = rest.substr(pathAt + path.size() + 1);
    }
}

StatCache::Stamp StatCache::stampOf(const Found& found) {
    return {found.status.st_ino, found.size(), static_cast<std::uint64_t>(nanoseconds(found.status.st_mtim)),
            static_cast<std::uint64_t>(nanoseconds(found.status.st_ctim)), found.attributes};
}

std::optional<Oid> StatCache::find(const Found& found) {
    const auto record = m_records.find(found.path);
    if (record == m_records.end() || record->second.stamp != stampOf(found)) {
        return std::nullopt;
    }
    record->second.used = true;
    return record->second.blob;
}

void StatCache::remember(const Found& found, const Oid& blob) {
    // A file that changed in this tick of the clock can change again and keep its stamp. Some file
    // systems count in whole seconds, or in twos.
    const timespec& changed = found.status.st_ctim;
    if (nanoseconds(changed) + (changed.tv_nsec == 0 ? 2 * secondNs : 0) < m_startNs) {
        m_records[found.path] = {stampOf(found), blob, true};
        m_changed = true;
    }
}

void StatCache::save() const {
    if (!m_changed) {
        return;
    }
    std::string bytes(statCacheHeader);
    for (const auto& [path, record] : m_records) {
        if (record.used) {
            bytes.append(reinterpret_cast<const char*>(record.stamp.data()), sizeof(Stamp));
            bytes.append(record.blob.bytes()).append(path).append(1, '\0');
        }
    }
    appendNumber(bytes, entryChecksum(bytes), 4);
    writeFileAtomically(m_file, bytes);
}

} // namespace nodgate::workspace
