#include "core/storage/meter.h"

#include <sys/statvfs.h>

#include <algorithm>

namespace nodgate::storage {
namespace {

bool isWorkflow(const Json& record) {
    return record["kind"].str() == "workflow";
}

/// Differs once a sealed one has been resumed, rewound or landed. Empty while it is not sealed.
std::string stampOf(const Json& record) {
    return record["sealed"].boolean()
               ? Json::array({record["ended_ms"], record["tree"], record["landings"]}).dump()
               : "";
}

std::string partOf(const std::string& name) {
    if (name == "caches" || name == "demo" || name == "skills" || name == "outbox") {
        return name;
    }
    if (name == "browser-profiles") {
        return "browser_profiles";
    }
    if (name.starts_with("daemon.log")) {
        return "log";
    }
    return name.starts_with("nodgate.db.") ? "backups" : "other";
}

std::int64_t sumOf(const std::map<std::string, Footprint>& parts) {
    std::int64_t sum = 0;
    for (const auto& part : parts) {
        sum += part.second.bytes;
    }
    return sum;
}

} // namespace

Json outlineOf(const Json& record) {
    Json outline = Json::object({{"landings", record["landed"].items().size()}});
    for (const char* key : {"id", "name", "state", "sealed", "tree", "resumed_ms", "ended_ms"}) {
        outline.set(key, record[key]);
    }
    return outline;
}

store::Weights& Meter::weights() {
    return m_weights ? *m_weights : m_weights.emplace(m_paths.database());
}

fs::path Meter::folderOf(const Json& record) const {
    return m_paths.data / (isWorkflow(record) ? "workflows" : "runs") / record["id"].str();
}

void Meter::readOdometer() {
    struct statvfs disk {};
    if (::statvfs(m_paths.data.c_str(), &disk) != 0) {
        throw systemError("cannot measure " + m_paths.data.string());
    }
    // The database can grow into its own free pages, which the disk does not see.
    const std::pair fill(static_cast<std::int64_t>((disk.f_blocks - disk.f_bfree) * disk.f_frsize),
                         weights().used());
    const auto before = std::exchange(m_fill, fill).value_or(fill);
    m_odometer += std::abs(fill.first - before.first) + std::abs(fill.second - before.second);
}

bool Meter::isSafelyBelow(const Figure& figure, const std::string& stamp, std::int64_t limit) const {
    return figure.stamp == stamp && 2 * (m_odometer - figure.takenAt) < limit - figure.size.bytes;
}

std::int64_t Meter::sizeOf(const std::string& id, const fs::path& folder) {
    return footprintOf(folder).bytes + weights().of(id);
}

Json Meter::oversized(const std::vector<std::pair<Json, std::int64_t>>& limits) {
    readOdometer();
    const std::map<std::string, Figure> before = std::exchange(m_live, {});
    Json sizes = Json::object();
    for (const auto& [record, limit] : limits) {
        const std::string& id = record["id"].str();
        const std::string stamp = record["resumed_ms"].dump();
        const auto known = before.find(id);
        const Figure& figure = m_live[id] =
            known != before.end() && isSafelyBelow(known->second, stamp, limit)
                ? known->second
                : Figure{{sizeOf(id, folderOf(record))}, stamp, m_odometer};
        if (figure.size.bytes > limit) {
            sizes.set(id, figure.size.bytes);
        }
    }
    return sizes;
}

std::int64_t Meter::totalAgainst(const Json::Array& records, std::int64_t limit) {
    readOdometer();
    // A run's whole life may lie between two readings.
    std::string stamp;
    for (const Json& record : records) {
        stamp += stampOf(record);
    }
    if (!m_total || !isSafelyBelow(*m_total, stamp, limit)) {
        m_total = {{sumOf(parts(records))}, stamp, m_odometer};
    }
    return m_total->size.bytes;
}

std::map<std::string, Footprint> Meter::parts(const Json::Array& records) {
    std::map<std::string, Footprint> found{{"evidence", {weights().used()}}};
    std::map<fs::path, Figure> folders;
    for (const Json& record : records) {
        const fs::path folder = folderOf(record);
        const std::string stamp = stampOf(record);
        const auto known = m_folders.find(folder);
        const bool same = known != m_folders.end() && !stamp.empty() && known->second.stamp == stamp;
        const Figure& figure = folders[folder] = same ? known->second : Figure{footprintOf(folder), stamp};
        found[isWorkflow(record) ? "workflows" : "runs"] += figure.size;
    }
    m_folders = std::move(folders);
    for (const fs::directory_entry& entry : fs::directory_iterator(m_paths.data)) {
        const std::string name = entry.path().filename();
        if (name == "runs" || name == "workflows") {
            for (const fs::directory_entry& folder : fs::directory_iterator(entry)) {
                if (!m_folders.contains(folder.path())) {
                    found["unlisted"] += footprintOf(folder.path());
                }
            }
        } else if (name != "nodgate.db" && !name.starts_with("nodgate.db-")) {
            found[partOf(name)] += footprintOf(entry.path());
        }
    }
    return found;
}

Json Meter::report(const Json::Array& records) {
    m_folders.clear();
    m_total.reset();
    std::map<std::string, Footprint> found = parts(records);
    Json sizes = Json::object();
    std::int64_t unread = 0;
    for (const char* name : {"runs", "evidence", "workflows", "caches", "browser_profiles", "skills", "demo",
                             "backups", "outbox", "log", "unlisted", "other"}) {
        sizes.set(name, found[name].bytes);
        unread += found[name].unread;
    }
    Json::Array runs;
    Json::Array workflows;
    for (const Json& record : records) {
        const std::int64_t files = m_folders.at(folderOf(record)).size.bytes;
        const std::int64_t evidence = weights().of(record["id"].str());
        Json entry = Json::object();
        for (const char* key : {"id", "name", "state", "ended_ms"}) {
            entry.set(key, record[key]);
        }
        entry.set("bytes", files + evidence).set("files", files).set("evidence", evidence);
        (isWorkflow(record) ? workflows : runs).push_back(std::move(entry));
    }
    for (Json::Array* list : {&runs, &workflows}) {
        std::ranges::stable_sort(*list, std::greater(),
                                 [](const Json& entry) { return entry["bytes"].integer(); });
    }
    return Json::object({{"folder", m_paths.data.string()},
                         {"total", sumOf(found)},
                         {"disk_free", fs::space(m_paths.data).available},
                         {"reusable", weights().reusable()},
                         {"unread", unread},
                         {"parts", sizes},
                         {"runs", runs},
                         {"workflows", workflows}});
}

} // namespace nodgate::storage
