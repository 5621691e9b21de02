#pragma once

#include "core/scan/classified.h"
#include "core/scan/compression.h"

namespace nodgate::scan {

/// Finds compressed streams anywhere in bytes, by their magic numbers: that opens gzip files in
/// forms, git packs, zip archives and PDFs alike.
class StreamFinder {
public:
    using Visitor = std::function<void(std::string_view inflated, std::string_view stream)>;

    /// `limit` bounds the output of all calls together.
    explicit StreamFinder(std::size_t limit) : m_room(limit) {}

    void find(std::string_view bytes, const Visitor& visit);
    void find(const ClassifiedText& classified, const Visitor& visit);
    /// Tries all of `bytes` as bare deflate and as brotli, which have no magic number.
    void guess(std::string_view bytes, const Visitor& visit);
    /// Why something could not be read; else nothing.
    const std::string& problem() const { return m_problem; }

private:
    /// `nextUnusual` gives the first unusual byte from a place; else the size of `bytes`.
    template <typename Next>
    void findNear(std::string_view bytes, Next nextUnusual, const Visitor& visit);
    /// These return how many bytes they read.
    std::size_t openAt(std::string_view bytes, std::size_t at, const Visitor& visit);
    std::size_t open(Codec codec, std::string_view bytes, const Visitor& visit);
    std::size_t openZipEntry(std::string_view bytes, const Visitor& visit);

    std::size_t m_room;
    std::size_t m_falseStarts = 0;
    std::string m_problem;
};

} // namespace nodgate::scan
