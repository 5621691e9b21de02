#include "core/store/store.h"

#include "core/store/schema.h"

#include <mutex>

namespace nodgate::store {
namespace {

Json parseRecord(const Database& database, const std::string& text) {
    try {
        return Json::parse(text);
    } catch (const Error& error) {
        throw database.damaged(std::string("a run's record has ") + error.what());
    }
}

} // namespace

struct Store::Connection : Database {
    using Database::Database;
};

Store::Store(const fs::path& file) {
    // SQLite does not wait for a lock while it turns a new database to WAL mode.
    static std::mutex opening;
    const std::lock_guard lock(opening);
    m_connection = std::make_unique<Connection>(file);
    migrate(*m_connection, migrations());
}

Store::~Store() = default;

void Store::transaction(const std::function<void()>& work) {
    m_connection->transact("BEGIN IMMEDIATE", work);
}

void Store::snapshot(const std::function<void()>& work) {
    m_connection->transact("BEGIN", work);
}

void Store::putRun(const std::string& run, const Json& record) {
    m_connection->run(
        "INSERT INTO runs (id, record) VALUES (?1, ?2) ON CONFLICT (id) DO UPDATE SET record = ?2", run,
        record.dump());
}

void Store::removeRun(const std::string& run) {
    // SQLite would use the positions of the last rows again, and a Tail that has passed them would miss
    // the new ones. One row of no run holds the highest.
    m_connection->run("INSERT OR REPLACE INTO receipts (rowid, run, seq, line) "
                      "SELECT max(rowid) + 1, '', 0, '' FROM receipts");
    m_connection->run("DELETE FROM receipts WHERE run = ?", run);
    m_connection->run("DELETE FROM chunks WHERE run = ?", run);
    m_connection->run("DELETE FROM files WHERE run = ?", run);
    m_connection->run("DELETE FROM runs WHERE id = ?", run);
}

Json Store::run(const std::string& run) {
    auto rows = m_connection->query("SELECT record FROM runs WHERE id = ?", run);
    return rows.next() ? parseRecord(*m_connection, rows.bytes(0)) : Json();
}

std::vector<Json> Store::runs() {
    std::vector<Json> records;
    for (auto rows = m_connection->query("SELECT record FROM runs ORDER BY position"); rows.next();) {
        records.push_back(parseRecord(*m_connection, rows.bytes(0)));
    }
    return records;
}

void Store::addReceipt(const std::string& run, const StoredReceipt& receipt) {
    m_connection->run("INSERT INTO receipts (run, seq, line) VALUES (?, ?, ?)", run, receipt.seq,
                      receipt.line);
}

std::vector<StoredReceipt> Store::receipts(const std::string& run, std::int64_t afterSeq, int limit) {
    std::vector<StoredReceipt> found;
    auto rows = m_connection->query("SELECT seq, line FROM receipts WHERE run = ? AND seq > ? ORDER BY seq",
                                    run, afterSeq);
    while (std::ssize(found) < limit && rows.next()) {
        found.push_back({rows.integer(0), rows.bytes(1)});
    }
    return found;
}

StoredReceipt Store::lastReceipt(const std::string& run) {
    auto rows =
        m_connection->query("SELECT seq, line FROM receipts WHERE run = ? ORDER BY seq DESC LIMIT 1", run);
    return rows.next() ? StoredReceipt{rows.integer(0), rows.bytes(1)} : StoredReceipt{};
}

void Store::answers(std::int64_t position,
                    const std::function<bool(std::int64_t, const std::string&)>& take) {
    auto rows = m_connection->query("SELECT rowid, line FROM receipts INDEXED BY answers WHERE (seq > 0) = 1 "
                                    "AND instr(line, '\"scope\":\"') AND rowid < ? ORDER BY rowid DESC",
                                    position);
    while (rows.next() && take(rows.integer(0), rows.bytes(1))) {
    }
}

void Store::addChunk(const std::string& run, const Chunk& chunk) {
    m_connection->run("INSERT INTO chunks (run, ms, kind, data) VALUES (?, ?, ?, ?)", run, chunk.ms,
                      std::string(1, chunk.kind), Blob{chunk.data});
}

std::vector<Chunk> Store::chunks(const std::string& run, std::int64_t afterId, std::size_t maxBytes) {
    std::vector<Chunk> found;
    auto rows = m_connection->query(
        "SELECT id, ms, kind, data FROM chunks WHERE run = ? AND id > ? ORDER BY id", run, afterId);
    for (std::size_t bytes = 0; bytes < maxBytes && rows.next(); bytes += found.back().data.size()) {
        found.push_back({rows.integer(0), rows.integer(1), rows.bytes(2)[0], rows.bytes(3)});
    }
    return found;
}

std::string Store::firstResize(const std::string& run) {
    auto rows = m_connection->query(
        "SELECT data FROM chunks INDEXED BY resizes_of_run WHERE run = ? AND kind = 'r' ORDER BY id", run);
    return rows.next() ? rows.bytes(0) : std::string();
}

void Store::putFile(const std::string& run, const std::string& name, std::string_view content) {
    m_connection->run("INSERT OR REPLACE INTO files (run, name, content) VALUES (?, ?, ?)", run, name,
                      Blob{content});
}

std::string Store::file(const std::string& run, const std::string& name) {
    auto rows = m_connection->query("SELECT content FROM files WHERE run = ? AND name = ?", run, name);
    return rows.next() ? rows.bytes(0) : std::string();
}

std::vector<std::string> Store::fileNames(const std::string& run) {
    std::vector<std::string> names;
    auto rows = m_connection->query("SELECT name FROM files WHERE run = ? ORDER BY name", run);
    while (rows.next()) {
        names.push_back(rows.bytes(0));
    }
    return names;
}

} // namespace nodgate::store
