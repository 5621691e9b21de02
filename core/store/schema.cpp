#include "core/store/schema.h"

#include <array>

namespace nodgate::store {
namespace {

constexpr std::int64_t applicationId = 0x4E4F4447; // "NODG"

// Rows go at the end of their tables, so a group of receipts touches few pages whatever their runs.
constexpr const char* toVersion1 = R"sql(
CREATE TABLE runs (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE, record TEXT NOT NULL);
CREATE TABLE receipts (run TEXT NOT NULL, seq INTEGER NOT NULL, line TEXT NOT NULL, UNIQUE (run, seq));
CREATE TABLE chunks (id INTEGER PRIMARY KEY, run TEXT NOT NULL, ms INTEGER NOT NULL, kind TEXT NOT NULL,
                     data BLOB NOT NULL);
CREATE INDEX chunks_of_run ON chunks (run, id);
CREATE INDEX resizes_of_run ON chunks (run, id) WHERE kind = 'r';
CREATE TABLE files (run TEXT NOT NULL, name TEXT NOT NULL, content BLOB NOT NULL, UNIQUE (run, name));
)sql";

// The receipts of answered approvals. The key is the same for all, so they lie in the order of their rows.
constexpr const char* toVersion2 = R"sql(
CREATE INDEX answers ON receipts (seq > 0) WHERE instr(line, '"scope":"');
)sql";

fs::path backupOf(const Database& database, std::size_t version) {
    return database.file().string() + ".v" + std::to_string(version) + ".backup";
}

std::size_t acceptedVersion(Database& database, std::size_t newest) {
    const std::int64_t owner = database.number("PRAGMA application_id");
    const std::int64_t version = database.number("PRAGMA user_version");
    const bool hasTables = database.number("SELECT count(*) FROM sqlite_schema") > 0;
    if (owner == 0 && version == 0 && !hasTables) {
        return 0;
    }
    if (owner != applicationId) {
        throw refused(database.file().string() + " is not a nodgate database",
                      "Move it away, or set NODGATE_HOME to another folder.");
    }
    if (version < 1 || !hasTables) {
        throw database.damaged("it has no version or no tables");
    }
    if (static_cast<std::size_t>(version) > newest) {
        throw refused("the database " + database.file().string() + " has version " + std::to_string(version) +
                          ", and this nodgate reads up to version " + std::to_string(newest),
                      "Use the newer nodgate that wrote it. To go back and lose what came since, put " +
                          backupOf(database, newest).filename().string() +
                          ", if that lies beside it, in its place, and delete its -wal and -shm files.");
    }
    return static_cast<std::size_t>(version);
}

} // namespace

std::span<const char* const> migrations() {
    static constexpr std::array scripts{toVersion1, toVersion2};
    return scripts;
}

void migrate(Database& database, std::span<const char* const> scripts) {
    std::size_t version = 0;
    database.transact("BEGIN", [&] { version = acceptedVersion(database, scripts.size()); });
    database.adopt();
    if (version == scripts.size()) {
        return;
    }
    try {
        database.transact("BEGIN IMMEDIATE", [&] {
            // Read again under the write lock: another process may have migrated meanwhile.
            version = acceptedVersion(database, scripts.size());
            if (version > 0 && version < scripts.size()) {
                database.backUp(backupOf(database, version));
            }
            for (const char* script : scripts.subspan(version)) {
                database.runScript(script);
            }
            database.runScript("PRAGMA application_id = " + std::to_string(applicationId) +
                               "; PRAGMA user_version = " + std::to_string(scripts.size()));
        });
    } catch (const Error& error) {
        if (version == 0) {
            throw;
        }
        throw refused("the database stays at version " + std::to_string(version) +
                          ", since its upgrade failed: " + error.what(),
                      error.remedy().empty()
                          ? "Nothing in it was changed: go on with the release that wrote it."
                          : error.remedy());
    }
}

} // namespace nodgate::store
