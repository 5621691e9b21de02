#pragma once

#include "core/base/paths.h"

#include <vector>

namespace nodgate::storage {

/// Makes the data folder, and closes it and the settings' folder to everyone but their owner. Returns a
/// sentence for each that it had to close. Throws where the data folder is another user's, or shared.
std::vector<std::string> makeStatePrivate(const Paths& paths);

} // namespace nodgate::storage
