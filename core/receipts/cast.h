#pragma once

#include "core/store/store.h"

namespace nodgate::receipts {

/// Turns a run's terminal history into an asciicast v2 file. Each function appends to `out`.
///
/// A seal holds the digest of this output, so for the same chunks it must never change.
class CastWriter {
public:
    /// `size` is the data of the run's first 'r' chunk, if it has one.
    static void begin(std::string& out, std::string_view size);
    void add(std::string& out, const store::Chunk& chunk);
    void end(std::string& out);

private:
    void addEvent(std::string& out, char kind, std::string_view data) const;

    std::int64_t m_ms = 0;
    std::string m_unfinished; ///< The start of a character whose rest is in a later chunk.
};

/// Reads a run's stored terminal history as such a file.
class CastReader {
public:
    CastReader(store::Store& store, std::string run) : m_store(store), m_run(std::move(run)) {}

    /// Replaces `piece` with the next part of the file. Returns false after the last.
    bool next(std::string& piece);

private:
    store::Store& m_store;
    std::string m_run;
    bool m_begun = false;
    std::int64_t m_lastId = 0;
    CastWriter m_writer;
};

} // namespace nodgate::receipts
