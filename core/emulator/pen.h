#pragma once

#include "core/terminal/escape_parser.h"
#include "core/terminal/line.h"

namespace nodgate::terminal {

/// Applies a select-graphic-rendition sequence. libvterm's own pen has no dim text, and misreads
/// underline colours and the form 38:2::r:g:b.
void applyRendition(Style& pen, const Csi& csi);

} // namespace nodgate::terminal
