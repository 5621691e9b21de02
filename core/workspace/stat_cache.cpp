#include "core/workspace/stat_cache.h"

#include "core/workspace/limits.h"
#include "core/workspace/pack_writer.h"
#include "core/workspace/store.h"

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

StatCache::StatCache(fs::path file) : m_file(std::move(file)), m_kept(statCacheHeader) {
    timespec now{};
    ::clock_gettime(CLOCK_REALTIME_COARSE, &now); // The clock that file systems use.
    m_startNs = nanoseconds(now);
    load();
}

void StatCache::load() {
    m_loaded = Folder::openTop(m_file.parent_path()).read(m_file.filename(), 4 * maxIndexBytes).value_or("");
    if (!m_loaded.starts_with(statCacheHeader)) {
        return;
    }
    std::string_view rest = std::string_view(m_loaded).substr(0, m_loaded.size() - 4);
    if (entryChecksum(rest) != readNumber(m_loaded, rest.size(), 4)) {
        return;
    }
    m_kept.reserve(m_loaded.size());
    constexpr std::size_t pathAt = sizeof(Stamp) + Oid::size;
    m_records.reserve(m_loaded.size() / pathAt);
    for (rest = rest.substr(statCacheHeader.size()); rest.size() > pathAt && rest.back() == '\0';) {
        const std::string_view path = rest.substr(pathAt, rest.find('\0', pathAt) - pathAt);
        m_records.emplace(path, rest.substr(0, pathAt + path.size() + 1));
        rest = rest.substr(pathAt + path.size() + 1);
    }
}

StatCache::Stamp StatCache::stampOf(const Found& found) {
    return {found.status.st_ino, found.size(), static_cast<std::uint64_t>(nanoseconds(found.status.st_mtim)),
            static_cast<std::uint64_t>(nanoseconds(found.status.st_ctim)), found.attributes};
}

std::optional<Oid> StatCache::find(const Found& found) {
    const auto record = m_records.find(found.path);
    const Stamp stamp = stampOf(found);
    if (record == m_records.end() || std::memcmp(record->second.data(), stamp.data(), sizeof stamp) != 0) {
        return std::nullopt;
    }
    m_kept += record->second;
    return Oid::fromBytes(record->second.substr(sizeof stamp));
}

void StatCache::remember(const Found& found, const Oid& blob) {
    // A file that changed in this tick of the clock can change again and keep its stamp. Some file
    // systems count in whole seconds, or in twos.
    const timespec& changed = found.status.st_ctim;
    if (nanoseconds(changed) + (changed.tv_nsec == 0 ? 2 * secondNs : 0) < m_startNs) {
        const Stamp stamp = stampOf(found);
        m_kept.append(reinterpret_cast<const char*>(stamp.data()), sizeof stamp);
        m_kept.append(blob.bytes()).append(found.path).append(1, '\0');
        m_changed = true;
    }
}

void StatCache::save() {
    if (std::exchange(m_changed, false)) {
        appendNumber(m_kept, entryChecksum(m_kept), 4);
        writeCacheFile(m_file, m_kept);
    }
}

} // namespace nodgate::workspace
