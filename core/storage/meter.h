#pragma once

#include "core/base/json.h"
#include "core/base/paths.h"
#include "core/storage/footprint.h"
#include "core/store/weight.h"

#include <map>
#include <optional>

namespace nodgate::storage {

/// The little that a Meter needs of a record, which is cheap to take to another thread.
Json outlineOf(const Json& record);

/// Measures the state. It is slow, and for one thread at a time.
///
/// Walking a folder is dear, and asking how full its disk is costs one system call. So a figure is kept until
/// the disk's fill has moved by enough to matter, and an idle run is not walked.
class Meter {
public:
    explicit Meter(Paths paths) : m_paths(std::move(paths)) {}

    /// A run's or a workflow's folder and evidence together.
    std::int64_t sizeOf(const std::string& id, const fs::path& folder);
    /// Takes the outline of each run that may grow, with its limit. Gives `{id: bytes}` for those past it.
    Json oversized(const std::vector<std::pair<Json, std::int64_t>>& limits);
    /// The size of all the state, near enough to tell whether it has reached `limit`. `records` are outlines
    /// of every run and workflow.
    std::int64_t totalAgainst(const Json::Array& records, std::int64_t limit);
    /// Measures all anew, for storage.status.
    Json report(const Json::Array& records);

private:
    struct Figure {
        Footprint size;
        std::string stamp;
        std::int64_t takenAt = 0; ///< On the odometer.
    };

    void readOdometer();
    bool isSafelyBelow(const Figure& figure, const std::string& stamp, std::int64_t limit) const;
    store::Weights& weights();
    fs::path folderOf(const Json& record) const;
    /// What runs and workflows that have ended leave in their folders stays the same, and is walked once.
    std::map<std::string, Footprint> parts(const Json::Array& records);

    Paths m_paths;
    std::optional<store::Weights> m_weights;
    std::optional<std::pair<std::int64_t, std::int64_t>> m_fill; ///< Of the disk, and of the database.
    std::int64_t m_odometer = 0;                                 ///< How far they have moved, up and down.
    std::map<fs::path, Figure> m_folders;
    std::map<std::string, Figure> m_live;
    std::optional<Figure> m_total;
};

} // namespace nodgate::storage
