#pragma once

#include "core/terminal/line.h"

namespace nodgate::terminal {

/// 0 for a mark, 2 for a wide character, else 1.
int columnsOf(char32_t character);
/// False where joins() is, whatever the cell.
bool mayJoin(char32_t character);
/// Whether `character` is a further part of the emoji in the cell before it.
bool joins(const Cell& cell, char32_t character);
/// Whether joining makes an emoji of a narrow cell, which then takes two columns.
bool widens(const Cell& cell, char32_t character);

} // namespace nodgate::terminal
