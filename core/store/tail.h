#pragma once

#include "core/store/database.h"

#include <vector>

namespace nodgate::store {

/// Reads receipts, and can write nothing, so a confined process may have one while the daemon runs.
/// Every failure throws an Error.
class Tail {
public:
    struct Line {
        std::int64_t position; ///< Among the receipts of all runs. It only grows.
        std::string text;
    };

    explicit Tail(const fs::path& file) : m_database(file, Database::Access::Read) {}

    /// The position after which new receipts come.
    std::int64_t end();
    /// Whether any receipt ever had this position, or a later one.
    bool reached(std::int64_t position);
    /// Of all runs, from the one after `position`: at most 500, and no more once they hold 1 MiB.
    std::vector<Line> after(std::int64_t position);
    /// The same, of one run, from the one after `seq`.
    std::vector<Line> after(const std::string& run, std::int64_t seq);

    /// Each gives a receipt of `run` that holds `text`, or nothing: the first, or the last up to `seq`.
    std::string first(const std::string& run, const std::string& text);
    std::string last(const std::string& run, std::int64_t seq, const std::string& text);

private:
    Database m_database;
};

} // namespace nodgate::store
