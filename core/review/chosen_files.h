#pragma once

#include "core/review/patch.h"

namespace nodgate::review {

/// The edits between two stored trees that `names` choose. A name is a changed file, either side of
/// a rename, or a folder. Throws for one that chooses nothing, and where the choice cannot stand alone.
Edits chooseFiles(const Store& store, const Oid& from, const Oid& to, const std::vector<std::string>& names);

} // namespace nodgate::review
