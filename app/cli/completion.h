#pragma once

#include <string>
#include <vector>

namespace nodgate::cli {

/// Answers the shells' completion scripts. `words` follow "nodgate", and end in the one being typed.
/// The first line says what the shell adds itself: nothing, files, folders or commands. Each further
/// line is a word, a tab and what it means.
std::string completions(std::vector<std::string> words);

} // namespace nodgate::cli
