#include "app/cli/verb.h"
#include "core/base/pipes.h"

#include <fcntl.h>
#include <unistd.h>

int main(int argc, char** argv) {
    // Where one is closed, the socket to the daemon would take its number.
    for (int standard = STDIN_FILENO; standard <= STDERR_FILENO; ++standard) {
        if (::fcntl(standard, F_GETFD) < 0 && ::open("/dev/null", O_RDWR) != standard) {
            return 2;
        }
    }
    nodgate::allowWaitingForPipes();
    try {
        return nodgate::cli::dispatch({argv + 1, argv + argc});
    } catch (const std::exception& exception) {
        const nodgate::Error error = nodgate::asError(exception);
        nodgate::cli::tell(error.what() + (error.remedy().empty() ? "" : "\n  " + error.remedy()));
        return static_cast<int>(error.kind());
    }
}
