#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace nodgate {

namespace fs = std::filesystem;

/// The file's bytes. Throws a bad-input Error where it cannot be read or holds more than `limit`.
std::string readFile(const fs::path& path, std::size_t limit);
/// Replaces the file in one step, durably, so that a crash leaves the old content or the new.
void writeFileAtomically(const fs::path& path, std::string_view bytes, unsigned mode = 0600);
/// Writes a file that need not survive a crash.
void writeFile(const fs::path& path, std::string_view bytes, unsigned mode = 0600);
/// Makes the directory and its parents; the directory itself is made for its owner alone.
void makePrivateDirectory(const fs::path& path);
/// Whether `path` is `folder` or lies under it. Compares names; resolves nothing.
bool isWithin(const fs::path& path, const fs::path& folder);

} // namespace nodgate
