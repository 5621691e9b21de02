#pragma once

#include <string>

namespace nodgate {

/// JSON as editors and agents keep it, made fit for Json::parse(). Comments and trailing commas become
/// spaces, so an error's position is still the file's.
std::string withoutComments(std::string text);

} // namespace nodgate
