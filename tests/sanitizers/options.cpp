// Linked into every program of a sanitizer build. Inside a sandbox the files are out of sight: there a
// finding goes to standard error and ends the program.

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
// NOLINTEND(bugprone-reserved-identifier, readability-identifier-naming)
