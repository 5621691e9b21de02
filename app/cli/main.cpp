#include "app/cli/verb.h"

int main(int argc, char** argv) {
    try {
        return nodgate::cli::dispatch({argv + 1, argv + argc});
    } catch (const std::exception& exception) {
        const nodgate::Error error = nodgate::asError(exception);
        nodgate::cli::tell(error.what() + (error.remedy().empty() ? "" : "\n  " + error.remedy()));
        return static_cast<int>(error.kind());
    }
}
