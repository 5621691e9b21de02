add_subdirectory(${PROJECT_SOURCE_DIR}/installers/vterm ${PROJECT_BINARY_DIR}/installers/vterm)

pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET libutf8proc)

nodgate_library(emulator PUBLIC nodgate::terminal PRIVATE nodgate::vterm PkgConfig::RE2 PkgConfig::UTF8PROC)
