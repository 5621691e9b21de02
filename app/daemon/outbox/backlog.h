#pragma once

#include "core/base/paths.h"
#include "core/store/tail.h"

#include <optional>

namespace nodgate::server {

/// Holds a folder for each destination, by group and name, with how far that has been served.
fs::path outboxFolder(const Paths& paths);

/// The receipts that the slowest destination had yet to take when this was made.
class Backlog {
public:
    explicit Backlog(const Paths& paths);

    /// Whether the receipt `seq` of this run or workflow is among them.
    bool holds(const std::string& id, std::int64_t seq);

private:
    fs::path m_database;
    std::optional<std::int64_t> m_position; ///< Nothing where there is no destination.
    std::optional<store::Tail> m_tail;
};

} // namespace nodgate::server
