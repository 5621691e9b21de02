#pragma once

#include "core/inspect/known.h"

#include <unordered_set>

namespace nodgate::inspect {

/// Short texts in which a search found nothing. A client sends the same headers with every request, and a
/// search of the same bytes for the same values has the same result. Keep one for a run, on one thread.
class Cleared {
public:
    /// Forgets everything where `known` has grown since.
    void attune(const Known* known);
    bool holds(const std::string& text) const { return m_texts.contains(text); }
    void add(std::string text);

private:
    std::unordered_set<std::string> m_texts;
    std::size_t m_knownThen = 0;
};

} // namespace nodgate::inspect
