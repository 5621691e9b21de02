add_subdirectory(${PROJECT_SOURCE_DIR}/installers/kpty ${PROJECT_BINARY_DIR}/installers/kpty)

nodgate_library(pty PUBLIC nodgate::process PRIVATE KF6::Pty)
