pkg_check_modules(SECCOMP REQUIRED IMPORTED_TARGET libseccomp)

nodgate_library(confine PUBLIC nodgate::base PRIVATE PkgConfig::SECCOMP)
# Apart, so that the static in-sandbox helper links without libseccomp.
set_source_files_properties(landlock.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
