#include "core/store/weight.h"

namespace nodgate::store {

std::int64_t Weights::used() {
    return m_database.number("SELECT (page_count - freelist_count) * page_size "
                             "FROM pragma_page_count, pragma_freelist_count, pragma_page_size");
}

std::int64_t Weights::reusable() {
    return m_database.number(
        "SELECT freelist_count * page_size FROM pragma_freelist_count, pragma_page_size");
}

std::int64_t Weights::of(const std::string& run) {
    auto rows = m_database.query("SELECT (SELECT total(length(line)) FROM receipts WHERE run = ?1) + "
                                 "(SELECT total(length(data)) FROM chunks WHERE run = ?1) + "
                                 "(SELECT total(length(content)) FROM files WHERE run = ?1)",
                                 run);
    return rows.next() ? rows.integer(0) : 0;
}

void compact(const fs::path& file) {
    Database database(file);
    database.adopt();
    // A Tail's positions survive this, since SQLite keeps the row ids of a table that has an index.
    database.runScript("VACUUM; PRAGMA busy_timeout = 1000; PRAGMA wal_checkpoint(TRUNCATE)");
}

} // namespace nodgate::store
