// Linked into every program of a sanitizer build. Inside a sandbox the files are out of sight: there a
// finding goes to standard error and ends the program.

#include <cerrno>
#include <cstring>

// NOLINTBEGIN(bugprone-reserved-identifier, readability-identifier-naming)
extern "C" const char* __asan_default_options() {
    return "detect_leaks=0:include_if_exists='" NODGATE_BUILD_DIR "/address.options'";
}

extern "C" const char* __ubsan_default_options() {
    return "halt_on_error=1:include_if_exists='" NODGATE_BUILD_DIR "/undefined.options'";
}

extern "C" const char* __tsan_default_options() {
    return "halt_on_error=1:include_if_exists='" NODGATE_BUILD_DIR "/thread.options'";
}

// The leak check stops its program's threads, and waits for ever where the SIGCONT of a run's stop undoes
// that.
extern "C" int __lsan_is_turned_off() {
    return std::strcmp(program_invocation_short_name, "nodgate-helper") == 0 ? 1 : 0;
}
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
