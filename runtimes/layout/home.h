#pragma once

#include "core/base/files.h"

namespace nodgate::runtime {

// A resumed run's home is as its agent left it, so these follow no symlink below `home`.

/// Makes a folder and its parents. Throws where a symlink or a file is in the way.
void makeFolderInHome(const fs::path& home, const fs::path& relative);
/// Writes a file, unless anything is in its place or in its way.
void addFileToHome(const fs::path& home, const fs::path& relative, std::string_view content);
/// Deletes a file or a symlink, if there is one.
void removeFileFromHome(const fs::path& home, const fs::path& relative);

} // namespace nodgate::runtime
