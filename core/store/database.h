#pragma once

#include "core/base/error.h"
#include "core/base/files.h"

#include <functional>
#include <memory>
#include <unordered_map>

struct sqlite3;
struct sqlite3_stmt;

namespace nodgate::store {

/// Bytes that are bound as a BLOB; a plain string is bound as TEXT.
struct Blob {
    std::string_view bytes;
};

/// A thin owner of one SQLite connection and its prepared statements. Every failure throws an Error.
class Database {
public:
    /// One use of a cached statement.
    class Rows {
    public:
        Rows(const Rows&) = delete;
        Rows& operator=(const Rows&) = delete;
        ~Rows();

        bool next();
        std::int64_t integer(int column) const;
        std::string bytes(int column) const;

    private:
        friend class Database;
        Rows(const Database& database, sqlite3_stmt* statement)
            : m_database(database), m_statement(statement) {}

        const Database& m_database;
        sqlite3_stmt* m_statement;
    };

    enum class Access { Read, Write };

    /// To write, it makes a missing file, for its owner alone. It leaves an existing one alone before
    /// adopt().
    explicit Database(const fs::path& file, Access access = Access::Write);

    /// Takes the file as nodgate's own: private, in WAL mode and synced at every commit.
    void adopt();

    /// `sql` is a literal, since its address keys the cache. Values are not copied: they must outlive
    /// the rows.
    template <typename... Values>
    Rows query(const char* sql, const Values&... values) {
        sqlite3_stmt* statement = prepare(sql);
        [[maybe_unused]] int position = 0;
        (bind(statement, ++position, values), ...);
        return {*this, statement};
    }

    template <typename... Values>
    void run(const char* sql, const Values&... values) {
        query(sql, values...).next();
    }

    /// The first column of the first row.
    std::int64_t number(const char* sql);
    void runScript(const std::string& sql);
    /// `begin` is the literal that opens the transaction.
    void transact(const char* begin, const std::function<void()>& work);

    /// Writes what is committed to `copy`, page by page and for its owner alone. That name never holds less
    /// than a whole database.
    void backUp(const fs::path& copy) const;

    const fs::path& file() const { return m_file; }
    Error damaged(const std::string& cause) const;

private:
    sqlite3_stmt* prepare(const char* sql);
    void bind(sqlite3_stmt* statement, int position, std::int64_t value) const;
    void bind(sqlite3_stmt* statement, int position, const std::string& text) const;
    void bind(sqlite3_stmt* statement, int position, Blob blob) const;
    void check(int status) const;

    using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

    fs::path m_file;
    std::unique_ptr<sqlite3, int (*)(sqlite3*)> m_handle;
    std::unordered_map<const char*, Statement> m_statements;
};

} // namespace nodgate::store
