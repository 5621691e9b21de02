#pragma once

#include "core/mcp/report.h"

namespace nodgate::mcp {

/// Of one command line or program in an argument.
constexpr std::size_t maxCommandBytes = 1 << 20;
/// Shells and interpreters inside one another.
constexpr std::size_t maxCommandDepth = 6;

void reportTooComplex(Report& report);

/// Judges what a shell would do with `text`. Words that are only data, such as a commit's message
/// or a here-document for a file, are not judged as commands.
void checkCommand(std::string_view text, Report& report, std::size_t depth = 0);
/// Judges a program in Python, JavaScript or the like, with the commands and paths in its strings.
void checkCode(std::string_view text, Report& report, std::size_t depth = 0);

} // namespace nodgate::mcp
