#include "core/store/database.h"

#include "core/base/fd.h"

#include <fcntl.h>
#include <sqlite3.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>

namespace nodgate::store {
namespace {

constexpr int busyTimeoutMs = 30'000;

/// SQLite would make the file readable by all, and its side files copy that mode. An existing file
/// is never opened here: closing any descriptor of it drops the locks of this process.
void createPrivately(const fs::path& file) {
    const Fd created(::open(file.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600));
    if (!created && errno != EEXIST) {
        throw systemError("cannot make the database " + file.string());
    }
}

} // namespace

Database::Rows::~Rows() {
    sqlite3_reset(m_statement);
}

bool Database::Rows::next() {
    const int status = sqlite3_step(m_statement);
    m_database.check(status);
    return status == SQLITE_ROW;
}

std::int64_t Database::Rows::integer(int column) const {
    return sqlite3_column_int64(m_statement, column);
}

std::string Database::Rows::bytes(int column) const {
    const auto* data = static_cast<const char*>(sqlite3_column_blob(m_statement, column));
    const auto size = static_cast<std::size_t>(sqlite3_column_bytes(m_statement, column));
    return data != nullptr ? std::string(data, size) : std::string();
}

Database::Database(const fs::path& file, Access access)
    : m_file(fs::absolute(file)), m_handle(nullptr, sqlite3_close) {
    if (access == Access::Write) {
        createPrivately(m_file);
    }
    const int mode = access == Access::Write ? SQLITE_OPEN_READWRITE : SQLITE_OPEN_READONLY;
    sqlite3* handle = nullptr;
    const int status = sqlite3_open_v2(m_file.c_str(), &handle, mode | SQLITE_OPEN_NOMUTEX, nullptr);
    m_handle.reset(handle);
    check(status);
    check(sqlite3_busy_timeout(handle, busyTimeoutMs));
    check(sqlite3_db_config(handle, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, nullptr));
}

void Database::adopt() {
    if (::chmod(m_file.c_str(), 0600) != 0) {
        throw systemError("cannot make the database " + m_file.string() + " private");
    }
    runScript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA journal_size_limit = 16777216");
    check(sqlite3_db_config(m_handle.get(), SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 0, nullptr));
}

std::int64_t Database::number(const char* sql) {
    Rows rows = query(sql);
    return rows.next() ? rows.integer(0) : 0;
}

void Database::runScript(const std::string& sql) {
    check(sqlite3_exec(m_handle.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::transact(const char* begin, const std::function<void()>& work) {
    run(begin);
    try {
        work();
        run("COMMIT");
    } catch (...) {
        // This fails, harmlessly, where SQLite has rolled back by itself, as it does on a full disk.
        sqlite3_exec(m_handle.get(), "ROLLBACK", nullptr, nullptr, nullptr);
        throw;
    }
}

void Database::backUp(const fs::path& copy) const {
    const fs::path draft = copy.string() + ".part";
    std::error_code ignored;
    fs::remove(draft, ignored);
    try {
        // This connection may hold the write lock, under which SQLite makes no copy from it.
        const Database source(m_file, Access::Read);
        Database target(draft);
        target.runScript("PRAGMA journal_mode = OFF; PRAGMA synchronous = FULL");
        sqlite3_backup* const backup =
            sqlite3_backup_init(target.m_handle.get(), "main", source.m_handle.get(), "main");
        target.check(backup != nullptr ? SQLITE_OK : SQLITE_ERROR);
        const int copied = sqlite3_backup_step(backup, -1);
        const int finished = sqlite3_backup_finish(backup);
        (finished == SQLITE_CORRUPT ? source : target).check(finished != SQLITE_OK ? finished : copied);
        fs::rename(draft, copy);
    } catch (...) {
        fs::remove(draft, ignored);
        throw;
    }
    const Fd folder(::open(m_file.parent_path().c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (!folder || ::fsync(folder.get()) != 0) {
        throw systemError("cannot sync the folder of " + copy.string());
    }
}

Error Database::damaged(const std::string& cause) const {
    return refused(
        "the database " + m_file.string() + " is damaged: " + cause,
        "Restore it from a backup, or move it away to start with an empty one. The agents' files stay in " +
            (m_file.parent_path() / "runs").string() + ".");
}

sqlite3_stmt* Database::prepare(const char* sql) {
    if (const auto found = m_statements.find(sql); found != m_statements.end()) {
        return found->second.get();
    }
    sqlite3_stmt* statement = nullptr;
    check(sqlite3_prepare_v3(m_handle.get(), sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, nullptr));
    m_statements.emplace(sql, Statement(statement, sqlite3_finalize));
    return statement;
}

void Database::bind(sqlite3_stmt* statement, int position, std::int64_t value) const {
    check(sqlite3_bind_int64(statement, position, value));
}

void Database::bind(sqlite3_stmt* statement, int position, const std::string& text) const {
    check(sqlite3_bind_text64(statement, position, text.data(), text.size(), SQLITE_STATIC, SQLITE_UTF8));
}

void Database::bind(sqlite3_stmt* statement, int position, Blob blob) const {
    const char* data = blob.bytes.empty() ? "" : blob.bytes.data(); // A null pointer would bind NULL.
    check(sqlite3_bind_blob64(statement, position, data, blob.bytes.size(), SQLITE_STATIC));
}

void Database::check(int status) const {
    if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) {
        return;
    }
    const std::string cause = sqlite3_errmsg(m_handle.get());
    const std::string text = "cannot use the database " + m_file.string() + ": " + cause;
    switch (status & 0xFF) { // A backup gives extended codes.
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        throw damaged(cause);
    case SQLITE_FULL:
    case SQLITE_IOERR:
        throw refused(text, "Free some disk space, or check the disk, and try again.");
    case SQLITE_BUSY:
        throw refused(text, "Close the other program that is writing to it.");
    case SQLITE_CANTOPEN:
    case SQLITE_READONLY:
    case SQLITE_PERM:
        throw refused(text, "Check the owner and permissions of the file and its folder.");
    default:
        throw refused(text);
    }
}

} // namespace nodgate::store
