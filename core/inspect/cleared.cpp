#include "core/inspect/cleared.h"

#include <utility>

namespace nodgate::inspect {
namespace {

constexpr std::size_t mostCleared = 256;
constexpr std::size_t longestCleared = 512;

} // namespace

void Cleared::attune(const Known* known) {
    const std::size_t now = known != nullptr ? known->size() : 0;
    if (std::exchange(m_knownThen, now) != now) {
        m_texts.clear();
    }
}

void Cleared::add(std::string text) {
    if (text.size() > longestCleared) {
        return;
    }
    if (m_texts.size() == mostCleared) {
        m_texts.clear();
    }
    m_texts.insert(std::move(text));
}

} // namespace nodgate::inspect
