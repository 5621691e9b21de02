#include "core/store/tail.h"

namespace nodgate::store {
namespace {

std::vector<Tail::Line> pageOf(Database::Rows rows) {
    constexpr std::size_t mostLines = 500;
    constexpr std::size_t mostBytes = 1 << 20;
    std::vector<Tail::Line> lines;
    for (std::size_t bytes = 0; lines.size() < mostLines && bytes < mostBytes && rows.next();
         bytes += lines.back().text.size()) {
        lines.push_back({rows.integer(0), rows.bytes(1)});
    }
    return lines;
}

std::string lineOf(Database::Rows rows) {
    return rows.next() ? rows.bytes(0) : std::string();
}

} // namespace

std::int64_t Tail::end() {
    return m_database.number("SELECT rowid FROM receipts WHERE seq > 0 ORDER BY rowid DESC LIMIT 1");
}

bool Tail::reached(std::int64_t position) {
    return m_database.number("SELECT max(rowid) FROM receipts") >= position;
}

std::vector<Tail::Line> Tail::after(std::int64_t position) {
    return pageOf(m_database.query(
        "SELECT rowid, line FROM receipts WHERE rowid > ? AND seq > 0 ORDER BY rowid", position));
}

std::vector<Tail::Line> Tail::after(const std::string& run, std::int64_t seq) {
    return pageOf(m_database.query("SELECT rowid, line FROM receipts WHERE run = ? AND seq > ? ORDER BY seq",
                                   run, seq));
}

std::string Tail::first(const std::string& run, const std::string& text) {
    return lineOf(m_database.query("SELECT line FROM receipts WHERE run = ? AND instr(line, ?) ORDER BY seq",
                                   run, text));
}

std::string Tail::last(const std::string& run, std::int64_t seq, const std::string& text) {
    return lineOf(m_database.query(
        "SELECT line FROM receipts WHERE run = ? AND seq <= ? AND instr(line, ?) ORDER BY seq DESC", run, seq,
        text));
}

} // namespace nodgate::store
