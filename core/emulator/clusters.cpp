#include "core/emulator/clusters.h"

#include <utf8proc.h>

#include <algorithm>

namespace nodgate::terminal {
namespace {

constexpr char32_t zeroWidthJoiner = 0x200D;
constexpr char32_t emojiSelector = 0xFE0F;

const utf8proc_property_t& propertiesOf(char32_t character) {
    return *utf8proc_get_property(static_cast<utf8proc_int32_t>(character));
}

bool isPictograph(char32_t character) {
    return propertiesOf(character).boundclass == UTF8PROC_BOUNDCLASS_EXTENDED_PICTOGRAPHIC;
}

bool isFlagLetter(char32_t character) {
    return propertiesOf(character).boundclass == UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR;
}

bool isSkinTone(char32_t character) {
    return character >= 0x1F3FB && character <= 0x1F3FF;
}

} // namespace

// Where utf8proc and the C library's wcwidth differ, programs count as the latter does.
int columnsOf(char32_t character) {
    const utf8proc_property_t& properties = propertiesOf(character);
    if (properties.boundclass == UTF8PROC_BOUNDCLASS_V || properties.boundclass == UTF8PROC_BOUNDCLASS_T) {
        return 0;
    }
    if (properties.category == UTF8PROC_CATEGORY_MC || isFlagLetter(character)) {
        return 1;
    }
    // Emoji that are newer than the tables lie in this block.
    return isSkinTone(character) || (character >= 0x1FA70 && character <= 0x1FAFF) ? 2 : properties.charwidth;
}

bool mayJoin(char32_t character) {
    return isFlagLetter(character) || isSkinTone(character) || isPictograph(character);
}

bool joins(const Cell& cell, char32_t character) {
    if (isFlagLetter(character)) {
        return isFlagLetter(cell.chars[0]) && cell.chars[1] == 0;
    }
    const char32_t last = *(std::find(cell.chars.begin() + 1, cell.chars.end(), U'\0') - 1);
    const bool continues = isSkinTone(character) || (last == zeroWidthJoiner && isPictograph(character));
    return continues && isPictograph(cell.chars[0]);
}

bool widens(const Cell& cell, char32_t character) {
    const char32_t base = cell.chars[0];
    const bool keycap = base == U'#' || base == U'*' || (base >= U'0' && base <= U'9');
    const bool selected = character == emojiSelector && (keycap || isPictograph(base));
    return cell.width == 1 && (selected || columnsOf(character) > 0);
}

} // namespace nodgate::terminal
