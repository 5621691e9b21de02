#pragma once

#include "core/store/database.h"

namespace nodgate::store {

/// How much room evidence takes, in bytes. It only reads.
class Weights {
public:
    explicit Weights(const fs::path& file) : m_database(file, Database::Access::Read) {}

    /// The pages that hold something.
    std::int64_t used();
    /// Those that removed runs have left, and that new evidence fills first.
    std::int64_t reusable();
    /// The receipts, transcript and files of a run or a workflow.
    std::int64_t of(const std::string& run);

private:
    Database m_database;
};

/// Writes the database anew without its reusable pages, all or nothing. Writers wait meanwhile.
void compact(const fs::path& file);

} // namespace nodgate::store
