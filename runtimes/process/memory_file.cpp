#include "runtimes/process/memory_file.h"

#include "core/base/error.h"

#include <sys/mman.h>
#include <unistd.h>

namespace nodgate::runtime {

Fd memoryFile(std::string_view bytes) {
    Fd file(::memfd_create("nodgate", MFD_CLOEXEC));
    if (!file) {
        throw systemError("cannot make an unnamed file");
    }
    writeAll(file.get(), bytes);
    ::lseek(file.get(), 0, SEEK_SET);
    return file;
}

} // namespace nodgate::runtime
