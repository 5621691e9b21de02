#pragma once

#include "core/store/store.h"

namespace nodgate::receipts {

/// Reads a run's stored terminal history as an asciicast v2 file.
///
/// A seal holds the digest of this output, so for the same chunks it must never change.
class CastReader {
public:
    CastReader(store::Store& store, std::string run) : m_store(store), m_run(std::move(run)) {}

    /// Replaces `piece` with the next part of the file. Returns false after the last.
    bool next(std::string& piece);

private:
    void addChunk(std::string& out, const store::Chunk& chunk);
    void addEvent(std::string& out, char kind, std::string_view data) const;

    store::Store& m_store;
    std::string m_run;
    bool m_begun = false;
    std::int64_t m_lastId = 0;
    std::int64_t m_ms = 0;
    std::string m_unfinished; ///< The start of a character whose rest is in a later chunk.
};

} // namespace nodgate::receipts
