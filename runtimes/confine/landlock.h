#pragma once

#include <string>
#include <vector>

namespace nodgate::confine {

/// What a process may reach in the file system. Paths that do not exist are left out.
struct FileAccess {
    std::vector<std::string> list;  ///< Folders whose names alone may be read.
    std::vector<std::string> read;  ///< Read and execute.
    std::vector<std::string> write; ///< Everything but making devices.
};

/// The kernel's Landlock ABI version; 0 where it has none.
int landlockVersion();

/// Limits the calling thread and all it starts to `access`, for good. Where the kernel can, it also
/// cuts signals and abstract sockets to processes outside. Throws where Landlock is missing.
void restrictFiles(const FileAccess& access);

} // namespace nodgate::confine
