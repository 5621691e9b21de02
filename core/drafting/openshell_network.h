#pragma once

#include "core/drafting/draft.h"
#include "core/drafting/openshell_file.h"

namespace nodgate::drafting::openshell {

/// Adds the network rules for the file's endpoints. Returns the databases that it opened.
std::vector<const Target*> addNetworkRules(const File& file, Draft& draft);
/// A note that names a part of the endpoint by its `place`.
std::string noteAbout(const Target& target, const std::string& place, const std::string& text);

} // namespace nodgate::drafting::openshell
