#pragma once

#include "core/mcp/report.h"

/// Judges the paths and URLs that a call names. Nothing is opened or resolved.
namespace nodgate::mcp {

enum class Access {
    Use, ///< A program may open it, but will not show it.
    Read,
    Write,
};

/// In lower case with forward slashes, with escapes undone, and with "." and ".." worked out.
std::string normalPath(std::string_view path);
void checkPath(std::string_view path, Access access, Report& report);
/// A command's own relative paths may climb; a tool's argument has less reason to.
void checkTraversal(std::string_view path, Report& report);

bool looksLikeUrl(std::string_view text);
/// A URL of any scheme, or a bare host. In a command, the machine's own servers are ordinary.
void checkUrl(std::string_view url, bool inCommand, Report& report);

} // namespace nodgate::mcp
