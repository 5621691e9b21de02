#pragma once

#include <string>

namespace nodgate::cli {

/// Every command with its options, in roff: the middle of the man page.
std::string commandsInRoff();

} // namespace nodgate::cli
