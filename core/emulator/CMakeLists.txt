add_subdirectory(${PROJECT_SOURCE_DIR}/installers/vterm ${PROJECT_BINARY_DIR}/installers/vterm)

nodgate_library(emulator PUBLIC nodgate::terminal PRIVATE nodgate::vterm)
