#pragma once

#include "core/base/files.h"

namespace nodgate {

/// The folder that the running program was started from.
fs::path programFolder();

/// Keeps this process with the programs of its own version, by holding those beside it open. Once an
/// upgrade has replaced or removed one, they are all copied into `refuge`, and siblingProgram() gives
/// the copies. Call it before starting any thread.
void holdPrograms(const fs::path& refuge);

/// Where the program of this version is: programFolder(), or the refuge.
fs::path folderOfProgram(std::string_view name);

} // namespace nodgate
