#pragma once

#include "core/scan/classified.h"

#include <string>
#include <string_view>
#include <vector>

namespace nodgate::scan {

/// All that one kind of disguise hides in a text, gathered so that it is searched in one go.
class Reading {
public:
    explicit Reading(std::string_view disguise) : m_disguise(disguise) {}

    /// The surroundings of each escape in a text, with the escapes read.
    static Reading ofEscapes(const ClassifiedText& classified);

    /// Adds `bytes` as what all of `source` stands for.
    void add(std::string_view bytes, std::string_view source);
    /// Adds only the stretches of `bytes` that are text.
    void addText(std::string_view bytes, std::string_view source);

    std::string_view disguise() const { return m_disguise; }
    std::string_view text() const { return m_text; }
    /// The part of the source that `part` of text() came from.
    std::string_view origin(std::string_view part) const;

private:
    struct Piece {
        std::size_t offset;
        std::string_view source;
    };

    void readEscapes(ByteMarks starts);
    std::string_view originOfByte(std::size_t offset) const;

    std::string_view m_disguise;
    std::string m_text;
    std::vector<Piece> m_pieces;
    std::string_view m_escaped; ///< The source of a reading of escapes; else empty.
};

} // namespace nodgate::scan
